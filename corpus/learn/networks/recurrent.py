"""The recurrent baselines of AMSVT."""

from torch import Tensor, nn

from schemas.experiment_models import Recurrent

CELLS = {"rnn": nn.RNN, "lstm": nn.LSTM, "gru": nn.GRU}


class RecurrentEncoder(nn.Module):
    def __init__(self, shape: Recurrent, bands: int, frames: int) -> None:
        super().__init__()
        self.cell = CELLS[shape.cell](bands, shape.units, batch_first=True, bidirectional=shape.bidirectional)

    def forward(self, batch: Tensor) -> Tensor:
        return self.cell(batch.transpose(1, 2))[0].mean(1)
