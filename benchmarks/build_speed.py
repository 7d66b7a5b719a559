"""A build beside the plain script, both denoising and augmenting every clip on two workers.

python -m benchmarks.build_speed [FOLDER]

FOLDER holds one-word clips as LABEL/NAME; by default, the 3,000 digits. A side's start-up is its time on two clips.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import yaml

from benchmarks.material import data_folder

ASWAT = Path(sys.executable).with_name("aswat")
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def write_recipe(clips: Path, scratch: Path, pattern: str | None = "{label}/*") -> Path:
    source = {"path": str(clips.resolve()), **({"pattern": pattern} if pattern else {})}
    recipe = {"name": "speed", "sources": [source], "audio": {"denoise": "always"}, "splits": {"train": 1}}
    (scratch / "recipe.yaml").write_text(yaml.safe_dump(recipe))
    return scratch / "recipe.yaml"


def plain_script(clips: Path, scratch: Path) -> float:
    command = [sys.executable, "-m", "benchmarks.plain_script", clips, scratch / "out.parquet", "2"]
    return float(subprocess.check_output(command, env=os.environ | ONE_THREAD))


def build(*options: str) -> Callable[[Path, Path], float]:
    def run(clips: Path, scratch: Path) -> float:
        command = [ASWAT, "build", write_recipe(clips, scratch), "--out", scratch / "out", "--json", *options]
        train = json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL))["splits"]["train"]
        return train["seconds"] + train["copy_seconds"]

    return run


def timed(side: Callable[[Path, Path], float], clips: Path) -> tuple[float, float]:
    """The seconds that it took, and the seconds of audio that it wrote."""
    with tempfile.TemporaryDirectory() as scratch:
        start = time.perf_counter()
        written = side(clips, Path(scratch))
        return time.perf_counter() - start, written


def main(folder: str | None = None) -> None:
    clips = Path(folder or data_folder() / "speech-commands-digits")
    paths = sorted(clips.glob("*/*"))
    sides = {
        "plain script": plain_script,
        "aswat build": build("--workers", "2"),
        "  --untracked": build("--workers", "2", "--untracked"),
        "  and 1 worker": build("--workers", "1", "--untracked"),
    }
    print(f"{len(paths)} clips       whole  start-up  audio written   speed-up: whole, start-up aside")
    with tempfile.TemporaryDirectory() as tiny:
        Path(tiny, "word").mkdir()
        for path in paths[:2]:
            shutil.copy(path, Path(tiny, "word"))
        baseline = None
        for name, side in sides.items():
            timed(side, Path(tiny))  # compiles kernels, and makes Prefect's database
            (start_up, _), (whole, written) = timed(side, Path(tiny)), timed(side, clips)
            baseline = baseline or (whole, whole - start_up)
            speed_ups = f"{baseline[0] / whole:15.1f} {baseline[1] / (whole - start_up):6.1f}"
            print(f"{name:14}{whole:7.1f} s{start_up:8.1f} s{written:13,.0f} s{speed_ups}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
