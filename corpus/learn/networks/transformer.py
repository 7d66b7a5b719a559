"""AMSVT: a vision transformer over a spectrogram."""

from typing import Self

import torch
from pydantic import Field, model_validator
from torch import Tensor, nn
from torch.nn import functional

from schemas.base import Section
from schemas.experiment_models import Dropout, Size


class Settings(Section):
    """A vision transformer over square patches, with separate position encodings for time and frequency."""

    patch: Size = 16
    width: Size
    layers: int = Field(3, ge=1, le=48)
    heads: Size = 8
    dropout: Dropout = 0

    @model_validator(mode="after")
    def _whole_heads(self) -> Self:
        if self.width % self.heads:
            raise ValueError("width must be a multiple of heads")
        return self


class Encoder(nn.Module):
    def __init__(self, shape: Settings, bands: int, frames: int) -> None:
        super().__init__()
        self.patch = shape.patch
        self.embedding = nn.Conv2d(1, shape.width, shape.patch, shape.patch)
        self.frequency = nn.Parameter(0.02 * torch.randn(shape.width, -(-bands // shape.patch), 1))
        self.time = nn.Parameter(0.02 * torch.randn(shape.width, 1, -(-frames // shape.patch)))
        self.class_token = nn.Parameter(torch.zeros(1, 1, shape.width))
        self.layers = nn.Sequential(
            *(encoder_layer(shape.width, shape.heads, shape.dropout) for _ in range(shape.layers)),
            nn.LayerNorm(shape.width),
        )

    def forward(self, batch: Tensor) -> Tensor:
        whole = functional.pad(batch, (0, -batch.shape[2] % self.patch, 0, -batch.shape[1] % self.patch))
        patches = self.embedding(whole[:, None])
        # With the two encodings apart, a shorter clip simply uses fewer of those for time.
        tokens = (patches + self.frequency + self.time[..., : patches.shape[3]]).flatten(2).transpose(1, 2)
        return self.layers(torch.cat([self.class_token.expand(tokens.shape[0], -1, -1), tokens], 1))[:, 0]


def encoder_layer(width: int, heads: int, dropout: float) -> nn.Module:
    return nn.TransformerEncoderLayer(width, heads, 4 * width, dropout, "gelu", batch_first=True, norm_first=True)


def sinusoids(positions: Tensor, width: int) -> Tensor:
    """Vaswani's encoding, along a new last axis. The positions need not be whole."""
    angles = positions[..., None] / 10_000 ** (torch.arange(0, width, 2, device=positions.device) / width)
    return torch.cat([angles.sin(), angles.cos()], -1)
