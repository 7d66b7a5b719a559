"""What training, evaluation and prediction ask of a model."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Protocol

import numpy as np

from corpus.learn.clips import Examples
from schemas.experiment_results import Check, History, RunRecord

Say = Callable[[str], None]


def quiet(message: str) -> None:
    """For callers who want no word of progress."""


class Model(Protocol):
    def fit(self, train: Examples, validation: Examples, folder: Path, say: Say) -> History:
        """Learn and save to `folder`, going on from what an interrupted call left there."""

    def load(self, folder: Path) -> None: ...


class Recogniser(Model, Protocol):
    """A classifier. A transcriber has an `acoustic.AcousticModel` instead."""

    def probabilities(self, clips: Iterable[np.ndarray]) -> np.ndarray:
        """From each clip's frames, a row with a column per class."""


def recogniser_for(record: RunRecord) -> Recogniser:
    if record.experiment.hmm:
        from corpus.learn.hmm.words import WordHmm

        return WordHmm(record, record.experiment.hmm)
    if record.experiment.trees:
        from corpus.learn.trees import TreeClassifier

        return TreeClassifier(record, record.experiment.trees)
    from corpus.learn.classifier import NetworkClassifier

    return NetworkClassifier(record)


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
