"""The most memory that a worker, and the build's own process, hold: on one long recording, and as a corpus grows.

python -m benchmarks.build_memory [FOLDER]

FOLDER holds one-word clips as LABEL/NAME; by default, the 3,000 digits.
"""

import contextlib
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.commands import ASWAT, EVERYTHING, write_recipe
from benchmarks.material import copy_clips, data_folder, write_long_recording


def measure(name: str, recipe: Path) -> None:
    command = [ASWAT, "build", recipe, "--out", recipe.parent / "out", "--untracked", "--workers", "2"]
    start, own, worker = time.perf_counter(), 0, 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as build:
        while build.poll() is None:
            with contextlib.suppress(psutil.Error):
                own = max(own, build.memory_info().rss)
                worker = max([worker, *(child.memory_info().rss for child in build.children())])
            time.sleep(0.05)
    if build.returncode:
        sys.exit(f"{name}: the build failed")
    seconds = time.perf_counter() - start
    print(f"{name:22} worker {worker / 1e6:4.0f} MB, main process {own / 1e6:4.0f} MB, {seconds:.0f} s")
    shutil.rmtree(recipe.parent / "out")


def main(folder: str | None = None) -> None:
    paths = sorted(Path(folder or data_folder() / "speech-commands-digits").glob("*/*_NO_*"))
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        (root / "long").mkdir()
        write_long_recording(root / "long" / "talk.flac", 3)
        measure("one 3-hour recording", write_recipe(root / "recipe.yaml", root / "long", EVERYTHING))
        for chosen in (paths[::4], paths):
            clips = copy_clips(chosen, root / str(len(chosen)))
            measure(
                f"{len(chosen):,} clips", write_recipe(root / "recipe.yaml", clips, EVERYTHING, pattern="{label}/*")
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
