"""A worker process. It reads the paths of jobs from stdin, and says on stdout how far it is.

It is a plain subprocess, not a multiprocessing child: it must start from a notebook, from a script with no
`__main__` guard and from a Dask worker, and a decoder that crashes or hangs must take nothing else with it.
"""

import errno
import gc
import json
import os
import pickle
import queue
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from corpus.files import write_whole
from schemas.errors import AswatError

Item = TypeVar("Item")
_PULSE_SECONDS = 0.05
_OUT_OF_SPACE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class Watched(Generic[Item]):
    """A batch's items. Whoever waits on the worker learns which one it is at, and that it is still alive."""

    def __init__(self, items: Sequence[Item], skipped: Sequence[int], say: Callable[..., None]) -> None:
        self._items, self._skipped, self._say = items, skipped, say
        self._pulsed = time.monotonic()

    def __iter__(self) -> Iterator[Item]:
        for index, item in enumerate(self._items):
            if index not in self._skipped:
                self._say("item", index)
                yield item
        self._say("item", None)

    def pulse(self) -> None:
        if time.monotonic() - self._pulsed > _PULSE_SECONDS:
            self._pulsed = time.monotonic()
            self._say("pulse", None)


@dataclass(frozen=True)
class Job:
    work: Callable[[Watched[Any]], Any]
    items: Sequence[Any]


def result_path(job: Path) -> Path:
    return job.with_suffix(".result")


def serve(prepare: Callable[[], object] = lambda: None) -> None:
    """`prepare` runs before the first job."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the build decides what an interruption stops
    gc.set_threshold(100_000)  # most of a short job is importing, which makes many objects and no garbage
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "w", buffering=1)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a library's prints must not be taken for replies
    requests: queue.SimpleQueue[str] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()

    def say(event: str, value: object) -> None:
        replies.write(json.dumps([event, value]) + "\n")

    with suppress(Exception):  # a job will meet the same fault, and report it
        prepare()
    while True:
        path, skipped = json.loads(requests.get())
        try:
            job = pickle.loads(Path(path).read_bytes())
            result = job.work(Watched(job.items, skipped, say))
            write_whole(result_path(Path(path)), pickle.dumps(result), durable=False)
            say("done", None)
        except Exception as error:
            if isinstance(error, OSError) and error.errno in _OUT_OF_SPACE:
                say("refused", f"the disk is full ({os.strerror(error.errno or 0)}); finished work is kept")
            elif isinstance(error, AswatError):
                say("refused", str(error))
            else:
                place = traceback.extract_tb(error.__traceback__)[-1]
                say("failed", f"{type(error).__name__}: {error} ({Path(place.filename).name}:{place.lineno})")


def load_audio_code() -> None:
    """Numba takes half a second to start, and does so at the first call of a kernel."""
    import numpy as np

    from corpus.audio import cuts, vad  # noqa: F401

    vad.Silero()(np.zeros((1, vad.FRAME), np.float32))


def _listen(requests: "queue.SimpleQueue[str]") -> None:
    for line in sys.stdin:
        requests.put(line)
    os._exit(0)  # the build has ended or was killed; don't outlive it
