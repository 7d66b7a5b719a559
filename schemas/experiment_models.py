"""The shapes of recognisers: networks, trees and the GMM-HMM."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from schemas.base import Section

Units = Annotated[int, Field(ge=1, le=16384)]
Dropout = Annotated[float, Field(ge=0, lt=1)]


class Residual(Section):
    """Two convolutions over time and frequency, residual blocks over time, then a bidirectional LSTM."""

    kind: Literal["residual"]
    stem: Units = 16
    width: int = Field(64, ge=8, le=4096, multiple_of=4)
    kernel: Literal[3, 5, 7, 9] = 5
    dropout: Dropout = 0.1


class CnnLstm(Section):
    """Blocks of 3 × 3 convolutions; then their mean, or LSTMs with attention."""

    kind: Literal["cnn_lstm"]
    blocks: tuple[Annotated[tuple[Units, ...], Field(min_length=1)], ...] = Field(min_length=1)
    """The filters of each convolution, block by block. The first block is followed by 2 × 2 pooling."""
    block_dropout: tuple[Dropout, ...]
    lstm: tuple[Units, ...] = ()
    bidirectional: bool = False
    lstm_dropout: Dropout = 0.2
    along: Literal["time", "frequency"] = "time"
    """The axis that the LSTMs step along."""
    dense: tuple[Units, ...] = ()

    @model_validator(mode="after")
    def _a_rate_each(self) -> Self:
        if len(self.blocks) != len(self.block_dropout):
            raise ValueError("block_dropout needs one rate for each block")
        return self


class Transformer(Section):
    """A vision transformer over square patches, with separate position encodings for time and frequency."""

    kind: Literal["transformer"]
    patch: Units = 16
    width: Units
    layers: int = Field(3, ge=1, le=48)
    heads: Units = 8
    dropout: Dropout = 0

    @model_validator(mode="after")
    def _whole_heads(self) -> Self:
        if self.width % self.heads:
            raise ValueError("width must be a multiple of heads")
        return self


class Recurrent(Section):
    """One recurrent layer over time, and the mean of its outputs."""

    kind: Literal["recurrent"]
    cell: Literal["rnn", "lstm", "gru"]
    units: Units
    bidirectional: bool = False


class Vector(Section):
    """For a clip reduced to one vector: convolutions along it, a recurrent layer, dense layers; each optional."""

    kind: Literal["vector"]
    input_dropout: Dropout = 0
    filters: tuple[Units, ...] = ()
    """Each convolution is followed by pooling."""
    cell: Literal["rnn", "lstm", "gru"] | None = None
    units: Units = 256
    dense: tuple[Units, ...] = ()
    activation: Literal["elu", "logistic"] = "elu"
    dropout: Dropout = 0


Network = Annotated[Residual | CnnLstm | Transformer | Recurrent | Vector, Field(discriminator="kind")]


class Trees(Section):
    kind: Literal["random_forest", "xgboost"]
    count: Units
    depth: int = Field(ge=1, le=1000)
    learning_rate: float = Field(0.3, gt=0, le=1)
    """Of xgboost."""
    max_clips: int = Field(50_000, ge=2)
    """Trees need their examples in memory, so a larger corpus is sampled."""


class Hmm(Section):
    monophone_passes: int = Field(8, ge=1, le=100)
    """Of Baum-Welch, from a flat start."""
    triphones: bool = True
    passes: int = Field(3, ge=1, le=100)
    """Of Baum-Welch after the tying, and again after each doubling of the Gaussians."""
    gaussians: Literal[1, 2, 4, 8, 16, 32] = 4
    """In each state."""
    min_gain: float = Field(300, ge=0)
    """The log likelihood that a question of the decision tree must gain."""
    min_frames: float = Field(100, gt=0)
    """The frames that each tied state must have."""
