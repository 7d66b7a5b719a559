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

import numpy as np
import psutil
import soundfile

from benchmarks.build_speed import ASWAT, write_recipe
from benchmarks.material import RATE, data_folder, noises, read


def write_long_recording(path: Path, hours: float) -> None:
    """The Common Voice sentences over and over, in another order each time, over a boiler's noise."""
    sentences = [read(clip) for clip in sorted((data_folder() / "common-voice-ar" / "clips").glob("*.mp3"))]
    rng, noise = np.random.default_rng(0), noises()["boiler"]
    with soundfile.SoundFile(path, "w", RATE, 1) as file:
        while file.frames < hours * 3600 * RATE:
            speech = sentences[rng.integers(len(sentences))]
            background = noise.take(file.frames + np.arange(len(speech)), mode="wrap")
            file.write(np.clip(0.03 * speech / speech.std() + 0.005 * background / noise.std(), -1, 1))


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
    paths = sorted(Path(folder or data_folder() / "speech-commands-digits").glob("*/*"))
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        (root / "long").mkdir()
        write_long_recording(root / "long" / "talk.flac", 3)
        measure("one 3-hour recording", write_recipe(root / "long", root, pattern=None))
        for chosen in (paths[::4], paths):
            for path in chosen:
                (root / "clips" / path.parent.name).mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, root / "clips" / path.parent.name / path.name)
            measure(f"{len(chosen):,} clips", write_recipe(root / "clips", root))


if __name__ == "__main__":
    main(*sys.argv[1:])
