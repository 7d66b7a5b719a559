"""The networks that classify. Each kind is a file here, named in `schemas.experiment_models.Network`.

It defines `Settings`, and an `Encoder(settings, bands, frames)` from (clip, band, frame) to one vector a clip.
"""

import torch
from torch import Tensor, nn

from corpus.learn import kinds
from corpus.learn.networks.normalise import Normalise
from schemas.experiment import Experiment


class Network(nn.Module):
    """From windows of features (clip, frame, band) to logits."""

    def __init__(self, experiment: Experiment, frames: int, classes: int) -> None:
        super().__init__()
        choice, bands = experiment.network, experiment.features.width
        assert choice
        self.normalise = Normalise(experiment.training.normalise, experiment.features)
        self.encoder = kinds.module_of(choice).Encoder(kinds.settings_of(choice), bands, frames)
        with torch.no_grad():
            width = self.encoder.eval()(torch.zeros(1, bands, frames)).shape[1]
        self.head = nn.Linear(width, classes)

    def embed(self, windows: Tensor) -> Tensor:
        return self.encoder(self.normalise(windows.transpose(1, 2)))

    def forward(self, windows: Tensor) -> Tensor:
        return self.head(self.embed(windows))
