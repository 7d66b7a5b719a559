"""Networks over one vector a clip: the digit perceptron, and those of the electrolarynx paper."""

from typing import Literal

from torch import Tensor, nn

from corpus.learn.networks.recurrent import CELLS
from schemas.base import Section
from schemas.experiment_models import Dropout, Size

ACTIVATIONS = {"elu": nn.ELU, "logistic": nn.Sigmoid}


class Settings(Section):
    """For a clip reduced to one vector: convolutions along it, a recurrent layer, dense layers; each optional."""

    input_dropout: Dropout = 0
    filters: tuple[Size, ...] = ()
    """Each convolution is followed by pooling."""
    cell: Literal["rnn", "lstm", "gru"] | None = None
    units: Size = 256
    dense: tuple[Size, ...] = ()
    activation: Literal["elu", "logistic"] = "elu"
    dropout: Dropout = 0


class Encoder(nn.Module):
    def __init__(self, shape: Settings, bands: int, frames: int) -> None:
        super().__init__()
        self.convolutions = nn.Sequential(nn.Dropout(shape.input_dropout))
        channels, length = 1, bands * frames
        for filters in shape.filters:
            pooling = nn.MaxPool1d(2, ceil_mode=True)
            self.convolutions.extend([nn.Conv1d(channels, filters, 3, padding=1), nn.ReLU(), pooling])
            channels, length = filters, -(-length // 2)
        self.cell = CELLS[shape.cell](channels, shape.units, batch_first=True) if shape.cell else None
        width = length * (shape.units if shape.cell else channels)
        self.dense = nn.Sequential(nn.Flatten())
        for units in shape.dense:
            self.dense.extend([nn.Linear(width, units), ACTIVATIONS[shape.activation]()])
            width = units
        self.dense.append(nn.Dropout(shape.dropout))

    def forward(self, batch: Tensor) -> Tensor:
        steps = self.convolutions(batch.flatten(1)[:, None]).transpose(1, 2)
        return self.dense(self.cell(steps)[0] if self.cell else steps)
