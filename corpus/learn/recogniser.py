"""What training, evaluation and prediction ask of a model."""

from collections.abc import Iterable
from pathlib import Path
from typing import Protocol

import numpy as np

from corpus.learn.clips import Examples
from corpus.learn.progress import Say
from schemas.experiment_results import History, RunRecord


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
