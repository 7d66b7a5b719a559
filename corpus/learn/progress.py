"""What a training says and records as it goes."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from schemas.experiment_results import Check, History

Say = Callable[[str], None]


def quiet(message: str) -> None:
    """For callers who want no word of progress."""


def note_check(history: History, check: Check, say: Say) -> bool:
    """Add a point to the learning curves. True if it is the best yet; with no validation, the latest is."""
    best = None if history.best is None else history.checks[history.best].validation_loss
    improved = best is None or check.validation_loss is None or check.validation_loss <= best
    if improved:
        history.best = len(history.checks)
    history.checks.append(check)
    scored = "" if check.validation_accuracy is None else f", validation accuracy {check.validation_accuracy:.2%}"
    if check.validation_loss is not None and not scored:
        scored = f", validation loss {check.validation_loss:.3f}"
    say(f"Epoch {check.epoch:.0f}: loss {check.train_loss:.3f}{scored}")
    return improved


@contextmanager
def timed(history: History) -> Iterator[None]:
    """Adds to the time so far, so that it is summed over interruptions."""
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    history.seconds += time.perf_counter() - wall
    history.cpu_seconds += time.process_time() - cpu
