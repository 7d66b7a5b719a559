"""The classifiers: a kind of network, trees, and the GMM-HMM."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from schemas.base import Section

Size = Annotated[int, Field(ge=1, le=16384)]
Dropout = Annotated[float, Field(ge=0, lt=1)]


class Choice(Section):
    """A kind of model. The other keys are the `Settings` in that kind's file, and `corpus.learn.kinds` checks them."""

    model_config = ConfigDict(extra="allow")


class Network(Choice):
    kind: Literal["residual", "cnn_lstm", "transformer", "recurrent", "vector"]
    """A file in corpus/learn/networks/."""


class Trees(Section):
    kind: Literal["random_forest", "xgboost"]
    count: Size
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
