"""Running a job in a worker process, and isolating the items that crash or hang it."""

import atexit
import json
import os
import select
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from typing import Any

from corpus.files import write_whole
from schemas.errors import AswatError

# Each worker has one core. More threads would only compete, and would change the order of sums.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"), "1")
# glibc would hand each large array back to the system, and the next clip would fault its pages in again.
_KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**27)}
_SERVE = "from corpus.pipeline.worker import serve; serve()"
_SERVE_WARM = "from corpus.pipeline.worker import serve, load_audio_code; serve(load_audio_code)"
_ATTEMPTS_PER_ITEM = 3
_START_UP_SECONDS = 60  # a new worker may first have to compile kernels or load a model
_LISTENING_SECONDS = 0.02  # replies are read in bunches: waking for each would cost more than a short clip does


class WorkerFault(AswatError):
    """A worker failed, and no one item was to blame. Another try may succeed."""


class _Worker:
    def __init__(self, program: str = _SERVE) -> None:
        environment = _KEEP_MEMORY | os.environ | _ONE_THREAD
        environment["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, sys.path))
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", program],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            env=environment,
        )
        self._warm: set[str] = set()

    def attempt(self, job: Path, skipped: list[int], stall_seconds: float) -> tuple[str, Any, int | None]:
        """How the job ended, the details, and the item that was in hand."""
        assert self.process.stdin and self.process.stdout
        item, begun, unfinished = None, 0, b""
        try:
            self.process.stdin.write(json.dumps([str(job), skipped]).encode() + b"\n")
        except BrokenPipeError:
            return "failed", "the worker had ended", None
        listener = select.poll()
        listener.register(self.process.stdout, select.POLLIN)
        step, heard = job.stem.rpartition("-")[0], time.monotonic()
        while job.exists():
            if not listener.poll(250):
                # Start-up is over once the first item of this step is done.
                if time.monotonic() - heard > stall_seconds + (0 if step in self._warm else _START_UP_SECONDS):
                    return "hung", f"no progress was made for {stall_seconds:g} s", item
                continue
            received, heard = self.process.stdout.read(1 << 16), time.monotonic()
            if not received:
                return "failed", f"the worker ended with status {self.process.wait()}", item
            *lines, unfinished = (unfinished + received).split(b"\n")
            for event, value in map(json.loads, lines):
                if event == "item":
                    item, begun = value, begun + 1
                    if begun > 1:
                        self._warm.add(step)
                elif event != "pulse":
                    return event, value, item
            time.sleep(_LISTENING_SECONDS)
        return "cancelled", None, None

    def stop(self) -> None:
        self.process.kill()
        self.process.communicate()


_idle: list[_Worker] = []


def run_job(path: str, stall_seconds: float) -> int:
    """Run a job, leaving its result beside it, and return how many items had to be left out.

    Deleting the job's file cancels it.
    """
    job = Path(path)
    strikes: Counter[int] = Counter()
    faults: dict[int, tuple[str, str]] = {}
    while job.exists():
        try:
            worker = _idle.pop()
        except IndexError:
            worker = _Worker()
        ending = None
        try:
            ending, detail, item = worker.attempt(job, list(faults), stall_seconds)
        finally:
            if ending in ("done", "refused"):
                _idle.append(worker)
            else:
                worker.stop()
        if ending == "done":
            write_whole(faults_path(job), json.dumps(faults).encode(), durable=False)
            break
        if ending == "refused":
            raise AswatError(detail)
        if ending == "cancelled":
            break
        if item is None:
            raise WorkerFault(f"a worker failed: {detail}")
        strikes[item] += 1
        # The first failures may be the machine's doing: too little memory, or a network disk that blinked.
        if ending == "hung" or strikes[item] == _ATTEMPTS_PER_ITEM:
            faults[item] = ("hung" if ending == "hung" else "crashed", detail)
    return len(faults)


def faults_path(job: Path) -> Path:
    return job.with_suffix(".faults")


def warm_up(count: int) -> None:
    """Start workers ahead of their first job, which is likely to be on audio."""
    _idle.extend(_Worker(_SERVE_WARM) for _ in range(count - len(_idle)))


@atexit.register
def stop_idle_workers() -> None:
    while _idle:
        _idle.pop().stop()
