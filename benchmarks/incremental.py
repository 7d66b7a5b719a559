"""What a night costs: python -m benchmarks.incremental [DIGITS_FOLDER] [--takes N]

Builds the digit clips but for 1% of them, builds again unchanged, adds that 1%, and pushes each version to a hub on
loopback. Then it times each export, and what Prefect's temporary server adds. All through the real command.
"""

import argparse
import os
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.commands import ASWAT, timed
from benchmarks.material import copy_clips
from tests.hub import Hub
from tests.support import write_recipe


class Commands:
    def __init__(self, folder: Path, environment: dict[str, str]) -> None:
        self.folder, self.environment = folder, environment

    def timed(self, title: str, command: str, expected: str) -> float:
        done = timed(ASWAT, *command.split(), folder=self.folder, environment=self.environment)
        if expected not in done.output:
            sys.exit(f"{title}: {done.output}")
        print(f"{title:<42} {done.seconds:7.2f} s {done.cpu_seconds:7.2f} CPU s", flush=True)
        return done.seconds


def measure(clips: list[Path], folder: Path, hub: Hub) -> None:
    def add(files: list[Path]) -> None:
        copy_clips(files, folder / "clips")

    def pushed(version: str) -> int:
        before = hub.received
        run.timed(f"push of {version}", "push out --repo lab/digits", f"Pushed {version}")
        return hub.received - before

    environment = {name: value for name, value in os.environ.items() if not name.startswith("PREFECT_")}
    run = Commands(folder, environment | hub.environment(folder / "hf") | {"PREFECT_HOME": str(folder / "prefect")})
    later = clips[::101]  # an odd step, which spreads them over speakers, words and takes
    add([clip for clip in clips if clip not in later])
    write_recipe(folder, augment=True)
    build = "build recipe.yaml --out out --untracked"

    full = run.timed(f"full build of {len(clips) - len(later):,} clips", build, "Published v1")
    first = pushed("v1")
    unchanged = run.timed("unchanged rebuild", build, "Nothing changed")
    add(later)
    grown = run.timed(f"{len(later)} more clips", build, "Published v2")
    second = pushed("v2")
    run.timed("unchanged push", "push out --repo lab/digits", "Nothing to push")
    for format in ("kaldi", "nemo", "lhotse", "audiofolder"):
        run.timed(f"export as {format}", f"export out --format {format} --to export", "Exported v2")
        shutil.rmtree(folder / "export")

    shutil.rmtree(folder / "clips")
    add(later)
    run.timed(f"{len(later)} clips, --untracked", "build recipe.yaml --out a --untracked", "Published")
    run.timed("the same, first temporary server", "build recipe.yaml --out b", "Published")
    run.timed("the same, temporary server", "build recipe.yaml --out c", "Published")

    print(f"\nunchanged rebuild: {unchanged:.2f} s; the target is under 3 s")
    print(f"1% more: {grown:.2f} s; the target is under {0.05 * full + 3:.2f} s (5% of the full build, plus 3 s)")
    print(f"bytes pushed: {second:,} after {first:,}, or {second / first:.2%}; the target is under 5%")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("digits", nargs="?", type=Path, help="by default, under ASWAT_TEST_DATA")
    parser.add_argument("--takes", type=int, default=10, help="of each word by each speaker")
    options = parser.parse_args()
    digits = options.digits or Path(os.environ["ASWAT_TEST_DATA"], "speech-commands-digits")
    clips = [clip for clip in sorted(digits.glob("*/*.flac")) if int(clip.stem[-2:]) <= options.takes]
    with tempfile.TemporaryDirectory() as folder, Hub() as hub:
        measure(clips, Path(folder), hub)


if __name__ == "__main__":
    main()
