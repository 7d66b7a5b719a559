"""Builds beside a plain script and Lhotse, and reading beside `datasets`: whole commands, on two workers.

python -m benchmarks.build_speed [FOLDER] [--hours H]

FOLDER holds one-word clips as LABEL/NAME; by default, the 3,000 digits.
"""

import argparse
import os
import shutil
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.commands import ASWAT, EVERYTHING, script, seconds_written, timed, write_recipe
from benchmarks.material import copy_clips, data_folder, write_long_recording

LIKE_LHOTSE = {"splits": {"train": 1}, "augment": {"speed": [0.9, 1.1]}}
LONG_FILES = 6
BY_LABEL = "{label}/*"


class Result(NamedTuple):
    seconds: float
    audio_seconds: float


Side = Callable[[Path], Result]


class Sides:
    """Each side takes a folder of recordings. Only the last one's output is kept."""

    def __init__(self, scratch: Path) -> None:
        self.out = scratch / "out"

    def peer(self, module: str) -> Side:
        def run(recordings: Path) -> Result:
            done = script(module, recordings, self._emptied() / "result", 2)
            return Result(done.seconds, float(done.output))

        return run

    def build(self, settings: dict, *options: object, **source: str) -> Side:
        def run(recordings: Path) -> Result:
            recipe = write_recipe(self._emptied() / "recipe.yaml", recordings, settings, **source)
            done = timed(ASWAT, "build", recipe, "--out", self.out / "corpus", "--json", "--workers", 2, *options)
            return Result(done.seconds, seconds_written(done.output))

        return run

    def read(self, reader: str) -> Result:
        return Result(*map(float, script("reading", reader, self.out / "corpus" / "latest").output.split()))

    def _emptied(self) -> Path:
        shutil.rmtree(self.out, ignore_errors=True)
        self.out.mkdir()
        return self.out


def row(work: str, beside: str, theirs: Result, ours: Result) -> None:
    times = f"{theirs.seconds:.1f} s | {ours.seconds:.1f} s | {theirs.seconds / ours.seconds:.2f}"
    print(f"| {work} | {beside} | {times} | {theirs.audio_seconds:,.0f} s, {ours.audio_seconds:,.0f} s |", flush=True)


def two_at_once(side: Callable[[], object]) -> float:
    """How much more work two independent runs get done than one: the most that a second worker could give."""

    def seconds(count: int) -> float:
        start = time.perf_counter()
        with ThreadPoolExecutor(count) as threads:
            for run in [threads.submit(side) for _ in range(count)]:
                run.result()
        return time.perf_counter() - start

    return 2 * seconds(1) / seconds(2)


def median(run: Callable[[], Result]) -> Result:
    """Of three runs, since a shared machine's speed drifts, and the first may find nothing in the page cache."""
    return sorted(run() for _ in range(3))[1]


def measure(paths: list[Path], hours: float, scratch: Path) -> None:
    sides = Sides(scratch)
    clips, few = copy_clips(paths, scratch / "clips"), copy_clips(paths[:2], scratch / "few")
    plain, lhotse = sides.peer("plain_script"), sides.peer("lhotse_script")
    tracked = sides.build(EVERYTHING, pattern=BY_LABEL)
    for side in (tracked, lhotse, plain):
        side(few)  # compiles kernels, and makes Prefect's database

    print("| Work | Beside | Theirs | Ours | Times as fast | Audio: theirs, ours |\n|---|---|---|---|---|---|")
    theirs, ours = plain(clips), median(partial(tracked, clips))  # the plain script runs long enough to even out
    row(f"{len(paths):,} clips, denoised and augmented", "plain script", theirs, ours)
    row("A pass over that release", "`datasets`", sides.read("datasets"), sides.read("aswat"))
    row("That build", "one worker", sides.build(EVERYTHING, "--workers", 1, pattern=BY_LABEL)(clips), ours)
    ours = median(partial(sides.build(EVERYTHING, "--untracked", pattern=BY_LABEL), clips))
    row("That build, `--untracked`", "plain script", theirs, ours)
    one_worker = sides.build(EVERYTHING, "--untracked", "--workers", 1, pattern=BY_LABEL)
    row("That build, `--untracked`", "one worker", one_worker(clips), ours)

    theirs = median(partial(lhotse, clips))
    for work, vad in (("Loudness, two speed copies and FLAC, `--untracked`", "silero"), ("That, `vad: none`", "none")):
        settings = LIKE_LHOTSE | {"audio": {"denoise": "never", "vad": vad}}
        like_lhotse = sides.build(settings, "--untracked", pattern=BY_LABEL, segment="never")
        row(work, "Lhotse", theirs, median(partial(like_lhotse, clips)))

    (long := scratch / "long").mkdir()
    for seed in range(LONG_FILES):
        write_long_recording(long / f"{seed}.flac", hours / LONG_FILES, seed)
    work = f"{hours:g} hours in {LONG_FILES} recordings"
    row(work, "plain script", plain(long), median(partial(sides.build(EVERYTHING), long)))

    some = copy_clips(paths[:200], scratch / "some")
    gain = two_at_once(lambda: script("plain_script", some, os.devnull, 1))
    print(f"\nTwo plain scripts at once do {gain:.2f} times the work of one on this machine.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--hours", type=float, default=3, help="of long recordings")
    options = parser.parse_args()
    paths = sorted((options.folder or data_folder() / "speech-commands-digits").glob("*/*_NO_*"))
    with tempfile.TemporaryDirectory() as scratch:
        measure(paths, options.hours, Path(scratch))


if __name__ == "__main__":
    main()
