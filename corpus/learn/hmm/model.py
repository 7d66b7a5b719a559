"""The passes of Baum-Welch that train a GMM-HMM, and its file: the same for single phrases and for sentences."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save_file

from corpus.files import replacing
from corpus.learn.clips import CALIBRATION_CLIPS, Examples
from corpus.learn.hmm.graph import Graph, State
from corpus.learn.hmm.mixtures import Mixtures
from corpus.learn.hmm.phones import Counts, PhoneModels
from corpus.learn.hmm.tying import Tying
from corpus.learn.progress import Say, note_check, timed
from schemas.experiment_models import Hmm
from schemas.experiment_results import Check, History, RunRecord

BEST = "hmm.safetensors"
RESUME = "resume.safetensors"


class HmmModel(ABC):
    phones: PhoneModels

    def __init__(self, record: RunRecord, settings: Hmm) -> None:
        self.record, self.settings = record, settings
        self.notes: dict[str, str] = {}  # saved with the model

    @abstractmethod
    def graphs_of(self, examples: Examples) -> Iterable[Graph]: ...

    @abstractmethod
    def first_states(self, train: Examples) -> list[State]:
        """Every phone's states."""

    @abstractmethod
    def validate(self, validation: Examples) -> tuple[float, float | None]:
        """The loss and the accuracy."""

    def fit(self, train: Examples, validation: Examples, folder: Path, say: Say) -> History:
        history = self._read(folder / RESUME) if (folder / RESUME).exists() else self._start(train)
        passes = self._passes()
        for number in range(len(history.checks), len(passes)):
            with timed(history):
                if passes[number] == "double":
                    self.phones = self.phones.doubled()
                counts = self.count(train.only(train.epoch(np.random.default_rng([self.record.seed, number]))))
                if passes[number] == "tie":
                    self.phones = self.phones.tied(counts, self.settings)
                    history.best = None  # triphones were asked for, so no monophone model is kept
                self.phones = self.phones.updated(counts)
                check = Check(epoch=number + 1, train_loss=-counts.likelihood / counts.frames)
                if len(validation):
                    check.validation_loss, check.validation_accuracy = self.validate(validation)
            if note_check(history, check, say):
                history.parameters = self.phones.mixtures.parameters
                self._write(folder / BEST, history)
            self._write(folder / RESUME, history)
        self.load(folder)
        return history

    def load(self, folder: Path) -> None:
        self._read(folder / BEST)

    def count(self, examples: Examples) -> Counts:
        return self.phones.count(zip(map(self.normalised, examples), self.graphs_of(examples), strict=True))

    def normalised(self, frames: np.ndarray) -> np.ndarray:
        return frames - frames.mean(0) if self.record.experiment.training.normalise == "clip" else frames

    def _passes(self) -> list[str]:
        """What each pass does besides re-estimating."""
        settings = self.settings
        passes = [""] * settings.monophone_passes + ["tie", *[""] * settings.passes] * settings.triphones
        return passes + ["double", *[""] * (settings.passes - 1)] * (settings.gaussians.bit_length() - 1)

    def _start(self, train: Examples) -> History:
        sample = np.concatenate([self.normalised(clip) for clip in train.sample(CALIBRATION_CLIPS)])
        self.phones = PhoneModels.flat(self.first_states(train), sample)
        return History()

    def _write(self, path: Path, history: History) -> None:
        notes = self.notes | {"tying": self.phones.tying.model_dump_json(), "history": history.model_dump_json()}
        with replacing(path) as scratch:
            save_file({name: array.copy() for name, array in asdict(self.phones.mixtures).items()}, scratch, notes)

    def _read(self, path: Path) -> History:
        with safe_open(path, "np") as file:
            self.notes = file.metadata()
            mixtures = Mixtures(**{name: file.get_tensor(name) for name in file.offset_keys()})
        self.phones = PhoneModels(Tying.model_validate_json(self.notes["tying"]), mixtures)
        return History.model_validate_json(self.notes["history"])
