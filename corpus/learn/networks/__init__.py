"""The networks. An encoder is a small definition that takes (clip, band, frame) to one vector a clip."""

import torch
from torch import Tensor, nn

from corpus.learn.networks.cnn_lstm import CnnLstmEncoder
from corpus.learn.networks.normalise import Normalise
from corpus.learn.networks.recurrent import RecurrentEncoder
from corpus.learn.networks.residual import ResidualEncoder
from corpus.learn.networks.transformer import TransformerEncoder
from corpus.learn.networks.vector import VectorEncoder
from schemas.experiment import Experiment

ENCODERS: dict[str, type[nn.Module]] = {
    "residual": ResidualEncoder,
    "cnn_lstm": CnnLstmEncoder,
    "transformer": TransformerEncoder,
    "recurrent": RecurrentEncoder,
    "vector": VectorEncoder,
}


class Network(nn.Module):
    """From windows of features (clip, frame, band) to logits."""

    def __init__(self, experiment: Experiment, frames: int, classes: int) -> None:
        super().__init__()
        assert experiment.network
        bands = experiment.features.width
        self.normalise = Normalise(experiment.training.normalise, experiment.features)
        self.encoder = ENCODERS[experiment.network.kind](experiment.network, bands, frames)
        with torch.no_grad():
            width = self.encoder.eval()(torch.zeros(1, bands, frames)).shape[1]
        self.head = nn.Linear(width, classes)

    def embed(self, windows: Tensor) -> Tensor:
        return self.encoder(self.normalise(windows.transpose(1, 2)))

    def forward(self, windows: Tensor) -> Tensor:
        return self.head(self.embed(windows))
