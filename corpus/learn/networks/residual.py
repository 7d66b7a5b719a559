"""The default. Most of its work is along time alone, which a CPU does several times faster than 2-D convolutions."""

from typing import Literal

import torch
from pydantic import Field
from torch import Tensor, nn

from schemas.base import Section
from schemas.experiment_models import Dropout, Size


class Settings(Section):
    """Two convolutions over time and frequency, residual blocks over time, then a bidirectional LSTM."""

    stem: Size = 16
    width: int = Field(64, ge=8, le=4096, multiple_of=4)
    kernel: Literal[3, 5, 7, 9] = 5
    dropout: Dropout = 0.1


def _along_time(inputs: int, outputs: int, kernel: int, stride: int = 1) -> nn.Sequential:
    # Conv2d of height 1, because only it has the faster channels-last kernels.
    convolution = nn.Conv2d(inputs, outputs, (1, kernel), (1, stride), (0, kernel // 2), bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs))


class Block(nn.Module):
    def __init__(self, inputs: int, outputs: int, kernel: int, stride: int) -> None:
        super().__init__()
        self.path = nn.Sequential(
            _along_time(inputs, outputs, kernel, stride), nn.ReLU(inplace=True), _along_time(outputs, outputs, kernel)
        )
        self.shortcut = _along_time(inputs, outputs, 1, stride) if stride > 1 else nn.Identity()

    def forward(self, batch: Tensor) -> Tensor:
        return (self.path(batch) + self.shortcut(batch)).relu()


class Steps(nn.Module):
    """The convolutions, which transcribers use too."""

    def __init__(self, shape: Settings, bands: int) -> None:
        super().__init__()
        self.channels = shape.width * 3 // 2
        self.stem = nn.Sequential(
            nn.Conv2d(1, shape.stem, 5, 2, 2, bias=False),
            nn.BatchNorm2d(shape.stem),
            nn.ReLU(inplace=True),
            nn.Conv2d(shape.stem, 2 * shape.stem, 3, 2, 1, bias=False),
            nn.BatchNorm2d(2 * shape.stem),
            nn.ReLU(inplace=True),
        )
        self.blocks = nn.Sequential(
            _along_time(2 * shape.stem * -(-bands // 4), shape.width, 1),
            nn.ReLU(inplace=True),
            Block(shape.width, shape.width, shape.kernel, 1),
            Block(shape.width, self.channels, shape.kernel, 2),
        )

    def sequence(self, batch: Tensor) -> Tensor:
        """(clip, step, channel), with a step for every eight frames."""
        maps = self.stem(batch[:, None].contiguous(memory_format=torch.channels_last))
        columns = maps.flatten(1, 2)[:, :, None].contiguous(memory_format=torch.channels_last)
        return self.blocks(columns)[:, :, 0].transpose(1, 2)


class Encoder(Steps):
    def __init__(self, shape: Settings, bands: int, frames: int) -> None:
        super().__init__(shape, bands)
        self.lstm = nn.LSTM(self.channels, self.channels // 2, batch_first=True, bidirectional=True)
        self.dropout = nn.Dropout(shape.dropout)
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def forward(self, batch: Tensor) -> Tensor:
        return self.summarise(self.sequence(batch))

    def summarise(self, steps: Tensor) -> Tensor:
        steps = steps + self.lstm(steps)[0]
        return self.dropout(torch.cat([steps.mean(1), steps.amax(1)], 1))
