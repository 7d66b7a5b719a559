"""A run's folder: its record, and a model for each fold."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import numpy as np
from pydantic import ValidationError
from safetensors import SafetensorError

from corpus.learn.recogniser import Model, Recogniser, recogniser_for
from schemas.errors import AswatError
from schemas.experiment_results import History, RunRecord

RECORD = "run.json"
HISTORY = "training.json"  # written last, so it marks a fold as finished
SOURCES = "trained_on.npy"
LOCK = ".lock"

AnyModel = TypeVar("AnyModel", bound=Model)


@dataclass
class Run:
    folder: Path
    record: RunRecord

    @property
    def folds(self) -> list[Path]:
        return [self.folder / f"fold-{index + 1}" for index in range(self.record.folds)]

    @cached_property
    def histories(self) -> list[History]:
        if not all((fold / HISTORY).exists() for fold in self.folds):
            raise AswatError(f"{self.folder} has not finished; give the same `aswat train` command again to resume it")
        return [History.model_validate_json((fold / HISTORY).read_bytes()) for fold in self.folds]

    @cached_property
    def models(self) -> list[Recogniser]:
        return list(self.loaded(recogniser_for))

    def loaded(self, make: Callable[[RunRecord], AnyModel]) -> Iterator[AnyModel]:
        """Each fold's model, read only when it is asked for."""
        try:
            for fold, _ in zip(self.folds, self.histories, strict=True):
                model = make(self.record)
                model.load(fold)
                yield model
        except (SafetensorError, ValueError) as error:
            raise AswatError(f"{self.folder} holds a damaged model, so train it again: {error}") from error

    def trained_sources(self, fold: int) -> np.ndarray:
        return np.load(self.folds[fold] / SOURCES, allow_pickle=False)


def is_run(path: str | Path) -> bool:
    return (Path(path) / RECORD).is_file()


def open_run(path: str | Path) -> Run:
    if not is_run(path):
        raise AswatError(f"{path} holds no run; make one with `aswat train`")
    try:
        return Run(Path(path), RunRecord.model_validate_json((Path(path) / RECORD).read_bytes()))
    except ValidationError as error:
        raise AswatError(f"{Path(path) / RECORD} is damaged: {error}") from error
