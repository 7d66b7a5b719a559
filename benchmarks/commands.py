"""Running a whole command, and what it cost."""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import NamedTuple

import yaml

ASWAT = Path(sys.executable).with_name("aswat")
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# Every clip is denoised, and all are in train, so that every clip is augmented.
EVERYTHING = {"audio": {"denoise": "always"}, "splits": {"train": 1}}


class Timed(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float  # the peak of its largest process
    output: str


def timed(
    *command: object, folder: Path | None = None, environment: dict[str, str] | None = None, stdin: Path | None = None
) -> Timed:
    os.sync()  # or this command would pay for writing out the last one's files
    with NamedTemporaryFile("r") as costs, (stdin or Path(os.devnull)).open() as given:
        arguments = [sys.executable, "-IS", Path(__file__).with_name("stopwatch.py"), costs.name, *map(str, command)]
        done = subprocess.run(arguments, cwd=folder, env=environment, stdin=given, capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"{command}: {done.stdout}{done.stderr}")
        return Timed(*map(float, costs.read().split()), done.stdout)


def script(module: str, *arguments: object) -> Timed:
    """Each process has one thread, as a build's workers do."""
    return timed(sys.executable, "-m", f"benchmarks.{module}", *arguments, environment=os.environ | ONE_THREAD)


def write_recipe(path: Path, source: Path, settings: dict, **options: str) -> Path:
    path.write_text(yaml.safe_dump({"name": "speed", "sources": [{"path": str(source), **options}], **settings}))
    return path


def seconds_written(summary: str) -> float:
    return sum(split["seconds"] + split["copy_seconds"] for split in json.loads(summary)["splits"].values())
