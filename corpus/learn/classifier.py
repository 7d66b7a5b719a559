"""A network that gives each clip a class: its batches, its loss and its predictions."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from scipy.special import softmax
from torch import nn
from torch.nn import functional

from corpus.features import windows
from corpus.learn import loop
from corpus.learn.clips import CALIBRATION_CLIPS, Examples
from corpus.learn.networks import Network, residual
from corpus.learn.perturb import masked, perturbed
from corpus.learn.phoneme_head import PhonemeHead
from corpus.learn.progress import Say
from schemas.experiment_results import History, RunRecord

SCORING_BATCH = 64


class NetworkClassifier:
    def __init__(self, record: RunRecord) -> None:
        self.record = record
        self.device = loop.best_device()
        torch.manual_seed(record.seed)
        self.network = Network(record.experiment, record.window_frames, len(record.classes)).to(self.device)

    def fit(self, train: Examples, validation: Examples, folder: Path, say: Say) -> History:
        self.network.normalise.calibrate(np.concatenate(list(train.sample(CALIBRATION_CLIPS))))
        task = _Classification(self, train, validation)
        history = loop.fit(self.network, task, self.record.experiment.training, self.record.seed, folder, say)
        self.load(folder)
        return history

    def load(self, folder: Path) -> None:
        self.network.load_state_dict(load_file(folder / loop.BEST))

    def probabilities(self, clips: Iterable[np.ndarray]) -> np.ndarray:
        return softmax(self.logits(clips), axis=1)

    def logits(self, clips: Iterable[np.ndarray]) -> np.ndarray:
        return self._mean_over_windows(self.network, clips)

    def embeddings(self, clips: Iterable[np.ndarray]) -> np.ndarray:
        return self._mean_over_windows(self.network.embed, clips)

    def windows(self, frames: np.ndarray) -> np.ndarray:
        return windows(frames, self.record.window_frames, self.record.experiment.features)

    @torch.no_grad()
    def _mean_over_windows(self, layer: Callable[..., torch.Tensor], clips: Iterable[np.ndarray]) -> np.ndarray:
        self.network.eval()
        stacks, means = map(self.windows, clips), []
        while chunk := list(islice(stacks, SCORING_BATCH)):
            batches = torch.from_numpy(np.concatenate(chunk)).split(SCORING_BATCH)
            outputs = torch.cat([layer(batch.to(self.device)) for batch in batches]).cpu()
            means.append(np.stack([part.numpy().mean(0) for part in outputs.split([len(stack) for stack in chunk])]))
        return np.concatenate(means)


class _Classification:
    def __init__(self, model: NetworkClassifier, train: Examples, validation: Examples) -> None:
        self._model, self._train, self._validation = model, train, validation
        self._settings = model.record.experiment.training
        self._epoch = lru_cache(1)(lambda epoch: train.epoch(np.random.default_rng([model.record.seed, epoch])))
        self.scaffolding = nn.ModuleList()
        encoder, experiment = model.network.encoder, model.record.experiment
        if self._settings.phoneme_loss and isinstance(encoder, residual.Encoder) and experiment.target == "label":
            lexicon = train.lexicon()
            if set(lexicon) == set(train.targets.tolist()):
                self.scaffolding.append(PhonemeHead(encoder.lstm.input_size, lexicon).to(model.device))
        self.steps_per_epoch = max(1, len(self._epoch(0)) // self._settings.batch_size)

    def step(self, step: int) -> tuple[torch.Tensor, torch.Tensor]:
        model, settings = self._model, self._settings
        epoch, index = divmod(step, self.steps_per_epoch)
        examples = self._train.only(self._epoch(epoch)[index * settings.batch_size :][: settings.batch_size])
        batch = torch.from_numpy(np.stack([self._crop(frames) for frames in examples])).to(model.device)
        batch = perturbed(batch.transpose(1, 2), settings.perturb, examples.features)
        batch, encoder = masked(model.network.normalise(batch), settings.perturb), model.network.encoder
        if not (self.scaffolding and isinstance(encoder, residual.Encoder)):
            return self._score(model.network.head(encoder(batch)), examples.targets)
        steps = encoder.sequence(batch)
        loss, accuracy = self._score(model.network.head(encoder.summarise(steps)), examples.targets)
        return loss + settings.phoneme_loss * self.scaffolding[0](steps, examples.targets), accuracy

    def validate(self) -> tuple[float, float] | tuple[None, None]:
        if not len(self._validation):
            return None, None
        loss, accuracy = self._score(torch.from_numpy(self._model.logits(self._validation)), self._validation.targets)
        return loss.item(), accuracy.item()

    def _crop(self, frames: np.ndarray) -> np.ndarray:
        length = self._model.record.window_frames
        start = int(torch.randint(len(frames) - length + 1, ())) if len(frames) > length else 0
        return self._model.windows(frames[start : start + length])[0]

    def _score(self, logits: torch.Tensor, targets: np.ndarray) -> tuple[torch.Tensor, torch.Tensor]:
        truth = torch.tensor(targets, dtype=torch.long, device=logits.device)
        loss = functional.cross_entropy(logits, truth, label_smoothing=self._settings.label_smoothing)
        return loss, (logits.argmax(1) == truth).float().mean()
