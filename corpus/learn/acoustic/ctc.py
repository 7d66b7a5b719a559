"""CTC over a convolutional, recurrent or Transformer encoder, trained from nothing."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from corpus.learn.acoustic import Decoder
from corpus.learn.acoustic.encoders import CtcOutput, EncoderSettings, SentenceEncoder
from corpus.learn.acoustic.neural import NeuralModel
from corpus.learn.clips import CALIBRATION_CLIPS, Examples
from corpus.learn.decoding.ctc import ctc_decoder
from corpus.learn.decoding.words import Words
from corpus.learn.losses import ctc_scores
from corpus.learn.networks.normalise import Normalise
from corpus.learn.perturb import by_the_second, masked, perturbed_sentences
from corpus.learn.progress import Say
from schemas.base import Section
from schemas.experiment_results import History, RunRecord
from schemas.experiment_transcribers import Decoding


class Settings(Section):
    encoder: EncoderSettings = EncoderSettings()


class Model(NeuralModel):
    def __init__(self, record: RunRecord, settings: Settings) -> None:
        super().__init__(record)
        self.features = record.experiment.features
        self.normalise = Normalise(self.training.normalise, self.features)
        self.encoder = SentenceEncoder(settings.encoder, self.features.width)
        self.output = CtcOutput(self.encoder.channels, len(self.alphabet), self.alphabet.units)
        self.network = nn.ModuleDict({"normalise": self.normalise, "encoder": self.encoder, "output": self.output})
        self.network.to(self.device)

    def fit(self, train: Examples, validation: Examples, folder: Path, say: Say) -> History:
        self.normalise.calibrate(np.concatenate(list(train.sample(CALIBRATION_CLIPS))))
        return super().fit(train, validation, folder, say)

    def loss(self, clips: list[np.ndarray], texts: list[str]) -> tuple[Tensor, float]:
        return ctc_scores(self.output(self.encode(clips)), list(map(self.alphabet.encode, texts)))

    def encode(self, clips: list[np.ndarray]) -> Tensor:
        """Outside training it takes one clip, so that no result depends on what shares a batch."""
        if not self.network.training:
            (clip,) = clips
            return self.encoder(self.normalise(torch.from_numpy(clip.T[None]).to(self.device)))
        perturb = self.training.perturb
        batch = self.normalise(perturbed_sentences(clips, perturb, self.features).to(self.device))
        return self.encoder(by_the_second(batch, lambda pieces: masked(pieces, perturb)))

    @torch.no_grad()
    def hear(self, frames: np.ndarray) -> object:
        return self.output(self.encode([frames]))[0].cpu().numpy()

    def decoder(self, words: Words, settings: Decoding) -> Decoder:
        return ctc_decoder(words, settings)
