"""The four networks of the Iraqi commands paper. Its text leaves details open; its parameter counts settle them."""

from typing import Annotated, Literal, Self

import torch
from pydantic import Field, model_validator
from torch import Tensor, nn

from schemas.base import Section
from schemas.errors import AswatError
from schemas.experiment_models import Dropout, Size


class Settings(Section):
    """Blocks of 3 × 3 convolutions; then their mean, or LSTMs with attention."""

    blocks: tuple[Annotated[tuple[Size, ...], Field(min_length=1)], ...] = Field(min_length=1)
    """The filters of each convolution, block by block. The first block is followed by 2 × 2 pooling."""
    block_dropout: tuple[Dropout, ...]
    lstm: tuple[Size, ...] = ()
    bidirectional: bool = False
    lstm_dropout: Dropout = 0.2
    along: Literal["time", "frequency"] = "time"
    """The axis that the LSTMs step along."""
    dense: tuple[Size, ...] = ()

    @model_validator(mode="after")
    def _a_rate_each(self) -> Self:
        if len(self.blocks) != len(self.block_dropout):
            raise ValueError("block_dropout needs one rate for each block")
        return self


class _Lstm(nn.Module):
    def __init__(self, inputs: int, units: int, shape: Settings) -> None:
        super().__init__()
        self.width = units * (1 + shape.bidirectional)
        self.lstm = nn.LSTM(inputs, units, batch_first=True, bidirectional=shape.bidirectional)
        self.after = nn.Sequential(nn.BatchNorm1d(self.width), nn.Dropout(shape.lstm_dropout))

    def forward(self, steps: Tensor) -> Tensor:
        return self.after(self.lstm(steps)[0].transpose(1, 2)).transpose(1, 2)


class _Attention(nn.Module):
    """A weighted mean of the steps, each scored from its content and a bias of its own."""

    def __init__(self, width: int, steps: int) -> None:
        super().__init__()
        self.score = nn.Linear(width, 1, bias=False)
        self.bias = nn.Parameter(torch.zeros(steps, 1))

    def forward(self, steps: Tensor) -> Tensor:
        return ((self.score(steps) + self.bias).tanh().softmax(1) * steps).sum(1)


class Encoder(nn.Module):
    def __init__(self, shape: Settings, bands: int, frames: int) -> None:
        super().__init__()
        self.shape = shape
        self.convolutions = nn.Sequential()
        width, size = 1, (bands, frames)
        for block, dropout in zip(shape.blocks, shape.block_dropout, strict=True):
            is_first = not self.convolutions
            for filters in block:
                self.convolutions.extend([nn.Conv2d(width, filters, 3), nn.LeakyReLU(0.1), nn.BatchNorm2d(filters)])
                width, size = filters, (size[0] - 2, size[1] - 2)
            if is_first:
                self.convolutions.append(nn.MaxPool2d(2))
                size = (size[0] // 2, size[1] // 2)
            self.convolutions.append(nn.Dropout2d(dropout))
        if min(size) < 1:
            raise AswatError(f"{frames} frames of {bands} bands are too few for these blocks; lower features.hop_ms")
        self.convolutions.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.rest = nn.Sequential()
        if shape.lstm:
            steps, across = size if shape.along == "frequency" else size[::-1]
            width *= across
            for units in shape.lstm:
                self.rest.append(layer := _Lstm(width, units, shape))
                width = layer.width
            self.rest.append(_Attention(width, steps))
        for units in shape.dense:
            self.rest.extend([nn.Linear(width, units), nn.ReLU()])
            width = units

    def forward(self, batch: Tensor) -> Tensor:
        maps = self.convolutions(batch[:, None].contiguous(memory_format=torch.channels_last))
        if not self.shape.lstm:
            return self.rest(maps.mean((2, 3)))
        return self.rest(maps.movedim(2 if self.shape.along == "frequency" else 3, 1).flatten(2))
