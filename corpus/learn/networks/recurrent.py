"""The recurrent baselines of AMSVT."""

from typing import Literal

from torch import Tensor, nn

from schemas.base import Section
from schemas.experiment_models import Size

CELLS = {"rnn": nn.RNN, "lstm": nn.LSTM, "gru": nn.GRU}


class Settings(Section):
    """One recurrent layer over time, and the mean of its outputs."""

    cell: Literal["rnn", "lstm", "gru"]
    units: Size
    bidirectional: bool = False


class Encoder(nn.Module):
    def __init__(self, shape: Settings, bands: int, frames: int) -> None:
        super().__init__()
        self.cell = CELLS[shape.cell](bands, shape.units, batch_first=True, bidirectional=shape.bidirectional)

    def forward(self, batch: Tensor) -> Tensor:
        return self.cell(batch.transpose(1, 2))[0].mean(1)
