"""Networks over one vector a clip: the digit perceptron, and those of the electrolarynx paper."""

from torch import Tensor, nn

from corpus.learn.networks.recurrent import CELLS
from schemas.experiment_models import Vector

ACTIVATIONS = {"elu": nn.ELU, "logistic": nn.Sigmoid}


class VectorEncoder(nn.Module):
    def __init__(self, shape: Vector, bands: int, frames: int) -> None:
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
