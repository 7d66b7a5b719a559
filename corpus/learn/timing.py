"""Training time, summed over interruptions."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from schemas.experiment_results import History


@contextmanager
def timed(history: History) -> Iterator[None]:
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    history.seconds += time.perf_counter() - wall
    history.cpu_seconds += time.process_time() - cpu
