"""What the acoustic networks share: batches of whole sentences, put through the one training loop."""

from abc import ABC, abstractmethod
from functools import lru_cache
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from corpus.learn import loop
from corpus.learn.clips import Examples
from corpus.learn.progress import Say
from corpus.learn.units import Alphabet, learnable
from schemas.experiment_results import History, RunRecord

SORTED_BATCHES = 16  # this many batches' clips are sorted by length together, to spare padding


class NeuralModel(ABC):
    network: nn.Module
    weights_file = loop.BEST

    def __init__(self, record: RunRecord) -> None:
        self.record, self.training = record, record.experiment.training
        self.alphabet = Alphabet(record.classes, record.experiment.target)
        self.device = loop.best_device()
        torch.manual_seed(record.seed)

    @abstractmethod
    def loss(self, clips: list[np.ndarray], texts: list[str]) -> tuple[Tensor, float]:
        """The loss per token, and the share of tokens that are right. In training mode the clips are perturbed."""

    def can_learn(self, seconds: float, text: str) -> bool:
        return seconds <= self.training.max_clip_seconds

    def faster_layers(self) -> dict[nn.Module, float]:
        """Those that learn at some multiple of the rate."""
        return {}

    def fit(self, train: Examples, validation: Examples, folder: Path, say: Say) -> History:
        task = _Sentences(self, train, validation, say)
        seed, faster = self.record.seed, self.faster_layers()
        history = loop.fit(self.network, task, self.training, seed, folder, say, self.weights_file, faster)
        NeuralModel.load(self, folder)
        return history

    def load(self, folder: Path) -> None:
        self.network.load_state_dict(load_file(folder / self.weights_file))
        self.network.eval()


class _Sentences:
    def __init__(self, model: NeuralModel, train: Examples, validation: Examples, say: Say) -> None:
        self._model, units = model, model.alphabet.units
        self._train, self._validation, self._texts = learnable(train, validation, units, model.can_learn, say)
        self._batches = lru_cache(1)(self._epoch)
        self.steps_per_epoch = len(self._batches(0))
        self.scaffolding = nn.ModuleList()

    def step(self, step: int) -> tuple[Tensor, Tensor]:
        epoch, index = divmod(step, self.steps_per_epoch)
        loss, accuracy = self._loss(self._batches(epoch)[index])
        return loss, loss.new_tensor(accuracy)

    @torch.no_grad()
    def validate(self) -> tuple[float, float] | tuple[None, None]:
        if not len(self._validation):
            return None, None
        self._model.network.eval()
        scores = [self._loss(row) for row in self._validation.rows[:, None]]
        return float(np.mean([loss.item() for loss, _ in scores])), float(np.mean([share for _, share in scores]))

    def _loss(self, rows: np.ndarray) -> tuple[Tensor, float]:
        return self._model.loss(list(self._train.only(rows)), [self._texts[row] for row in rows.tolist()])

    def _epoch(self, epoch: int) -> list[np.ndarray]:
        rng, size = np.random.default_rng([self._model.record.seed, epoch]), self._model.training.batch_size
        rows = self._train.epoch(rng)
        rows = rows[np.lexsort([self._train.clips.seconds[rows], np.arange(len(rows)) // (size * SORTED_BATCHES)])]
        return [rows[start : start + size] for start in rng.permutation(np.arange(0, len(rows), size))]
