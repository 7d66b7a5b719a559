"""Recognising raw recordings, prepared as the model's corpus was."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from corpus.audio.preprocess import preprocess
from corpus.features import extract
from corpus.learn.runs import open_run
from schemas.errors import Unusable


@dataclass(frozen=True)
class Prediction:
    file: str
    label: str | None = None
    words: str | None = None
    probability: float | None = None
    error: str | None = None  # why the file has no label


def predict(run: str | Path, files: Iterable[str | Path]) -> Iterator[Prediction]:
    """A prediction for each file, in order. The folds of a cross-validation vote."""
    opened = open_run(run)
    record, models = opened.record, opened.models
    for file in map(str, files):
        try:
            frames = extract(preprocess(file, record.audio), record.audio.sample_rate, record.experiment.features)
        except (Unusable, OSError) as error:
            yield Prediction(file, error=str(error))
            continue
        probabilities = np.mean([model.probabilities([frames])[0] for model in models], axis=0)
        label = record.classes[probabilities.argmax()]
        yield Prediction(file, label, record.words.get(label), float(probabilities.max()))
