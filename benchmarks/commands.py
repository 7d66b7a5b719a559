"""Running a whole command, and what it cost."""

import json
import os
import resource
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import yaml

ASWAT = Path(sys.executable).with_name("aswat")
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# Every clip is denoised, and all are in train, so that every clip is augmented.
EVERYTHING = {"audio": {"denoise": "always"}, "splits": {"train": 1}}


class Timed(NamedTuple):
    seconds: float
    cpu_seconds: float
    output: str


def timed(*command: object, folder: Path | None = None, environment: dict[str, str] | None = None) -> Timed:
    def cpu_seconds() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    os.sync()  # or this command would pay for writing out the last one's files
    started, used = time.perf_counter(), cpu_seconds()
    done = subprocess.run(list(map(str, command)), cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{command}: {done.stdout}{done.stderr}")
    return Timed(time.perf_counter() - started, cpu_seconds() - used, done.stdout)


def script(module: str, *arguments: object) -> Timed:
    """Each process has one thread, as a build's workers do."""
    return timed(sys.executable, "-m", f"benchmarks.{module}", *arguments, environment=os.environ | ONE_THREAD)


def write_recipe(path: Path, source: Path, settings: dict, **options: str) -> Path:
    path.write_text(yaml.safe_dump({"name": "speed", "sources": [{"path": str(source), **options}], **settings}))
    return path


def seconds_written(summary: str) -> float:
    return sum(split["seconds"] + split["copy_seconds"] for split in json.loads(summary)["splits"].values())
