"""From a sentence's features to a vector every eight frames, and to CTC's tokens at a finer rate."""

from typing import Literal

import torch
from pydantic import Field
from torch import Tensor, nn

from corpus.learn.networks import residual
from corpus.learn.networks.transformer import encoder_layer
from schemas.base import Section
from schemas.experiment_models import Dropout, Size
from schemas.experiment_transcribers import Width

HEADS = 4
# Quick speech has some 18 letters a second, or 30 with its marks. CTC needs an output for each.
OUTPUTS_PER_STEP = {"letters": 3, "phonemes": 3, "vowelled": 4}


class EncoderSettings(Section):
    """The convolutions of the default classifier, then layers of one kind at a step every eight frames."""

    kind: Literal["cnn", "recurrent", "transformer"] = "cnn"
    layers: int = Field(2, ge=1, le=48)
    stem: Size = 16
    width: Width = 96
    """Of the first block; the layers after it are half as wide again."""
    kernel: Literal[3, 5, 7, 9] = 5
    dropout: Dropout = 0.1

    @property
    def front(self) -> residual.Settings:
        return residual.Settings(stem=self.stem, width=self.width, kernel=self.kernel)


class _Convolutions(nn.Module):
    def __init__(self, shape: EncoderSettings, width: int) -> None:
        super().__init__()
        self.blocks = nn.Sequential(*(residual.Block(width, width, shape.kernel, 1) for _ in range(shape.layers)))

    def forward(self, steps: Tensor) -> Tensor:
        return self.blocks(steps.transpose(1, 2)[:, :, None])[:, :, 0].transpose(1, 2)


class _Recurrent(nn.Module):
    def __init__(self, shape: EncoderSettings, width: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(width, width // 2, shape.layers, batch_first=True, bidirectional=True)

    def forward(self, steps: Tensor) -> Tensor:
        return steps + self.lstm(steps)[0]


class _Transformer(nn.Sequential):
    """The convolutions before it tell it of order, so it needs no positions, and takes clips of any length."""

    def __init__(self, shape: EncoderSettings, width: int) -> None:
        layers = (encoder_layer(width, HEADS, shape.dropout) for _ in range(shape.layers))
        super().__init__(*layers, nn.LayerNorm(width))


LAYERS: dict[str, type[nn.Module]] = {"cnn": _Convolutions, "recurrent": _Recurrent, "transformer": _Transformer}


class SentenceEncoder(residual.Steps):
    def __init__(self, shape: EncoderSettings, bands: int) -> None:
        super().__init__(shape.front, bands)
        self.layers = LAYERS[shape.kind](shape, self.channels)
        self.dropout = nn.Dropout(shape.dropout)
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def forward(self, batch: Tensor) -> Tensor:
        return self.dropout(self.layers(self.sequence(batch)))


class CtcOutput(nn.Linear):
    def __init__(self, channels: int, tokens: int, units: str) -> None:
        super().__init__(channels, tokens * OUTPUTS_PER_STEP[units])
        self.tokens = tokens

    def forward(self, steps: Tensor) -> Tensor:
        """Log probabilities as (clip, output, token)."""
        return super().forward(steps).reshape(len(steps), -1, self.tokens).float().log_softmax(2)
