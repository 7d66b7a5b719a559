"""What fine-tuned models share: they come from a hub, and stay in a run as a folder that transformers can load."""

from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from transformers.utils import logging

from corpus.learn.acoustic.neural import NeuralModel
from corpus.learn.clips import Examples
from corpus.learn.progress import Say
from schemas.base import Section
from schemas.errors import AswatError
from schemas.experiment_results import History, RunRecord
from schemas.sources import Text

FOLDER = "model"


class PretrainedSettings(Section):
    model: Text
    """A name on the Hugging Face Hub, or a folder."""


@contextmanager
def loading(model: str | Path) -> Iterator[None]:
    """Quietly, and with one line for a model that can't be had."""
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    except (OSError, ValueError) as error:
        why = str(error).strip().partition("\n")[0]
        raise AswatError(f"{model} can't be loaded as a folder or from the hub: {why}") from error


class PretrainedModel(NeuralModel):
    network: Any
    processor: Any
    weights_file = "resume.best.safetensors"  # it goes with the checkpoints, once FOLDER holds the same

    def __init__(self, record: RunRecord, settings: PretrainedSettings) -> None:
        super().__init__(record)
        self.source, self.rate = settings.model, record.experiment.features.sample_rate

    @abstractmethod
    def open(self, source: str, tuned: bool) -> None:
        """Set the network and its processor."""

    def fit(self, train: Examples, validation: Examples, folder: Path, say: Say) -> History:
        with loading(self.source):
            self.open(self.source, tuned=False)
        if (rate := self.processor.feature_extractor.sampling_rate) != self.rate:
            raise AswatError(f"{self.source} hears at {rate} Hz; set features.sample_rate to that")
        self.network.to(self.device)
        history = super().fit(train, validation, folder, say)
        self.network.save_pretrained(folder / FOLDER)
        self.processor.save_pretrained(folder / FOLDER)
        return history

    def load(self, folder: Path) -> None:
        with loading(folder / FOLDER):
            self.open(str((folder / FOLDER).resolve(strict=True)), tuned=True)
        self.network.to(self.device).eval()


def padded(clips: list[np.ndarray], length: int) -> list[np.ndarray]:
    """From columns of samples to rows of one length."""
    return [np.pad(clip[:, 0], (0, length - len(clip))) for clip in clips]
