"""Mixing channels to one, so that speech comes out at full level."""

import numpy as np
from numpy.typing import NDArray

from corpus.audio.samples import Samples

Mix = tuple[float, ...]  # a weight for each channel
_DEAD_BELOW = 1e-3  # of the loudest channel's power
_INVERTED_BELOW = -0.3  # correlation with the loudest channel


def covariance(block: Samples) -> NDArray[np.float64]:
    """Unnormalised, so that the blocks of a recording add up."""
    centred = np.array(block, np.float64, order="C")  # decoders interleave the channels, which makes sums slow
    centred -= centred.mean(axis=1, keepdims=True)
    return centred @ centred.T


def best_mix(summed: NDArray[np.float64]) -> Mix:
    """Equal weights, but none for a dead channel, and a negative one for a channel that is wired backwards."""
    powers = np.diag(summed)
    loudest = int(powers.argmax())
    alive = powers >= powers[loudest] * _DEAD_BELOW
    inverted = summed[loudest] < _INVERTED_BELOW * np.sqrt(powers * powers[loudest])
    signs = np.where(inverted, -1.0, 1.0) * alive
    signs *= signs[alive.argmax()]  # keep the first channel's polarity, whichever is the louder
    return tuple((signs / alive.sum() + 0.0).tolist())


def only(channel: int, channels: int) -> Mix:
    return tuple(float(index == channel) for index in range(channels))


def to_mono(block: Samples, mix: Mix) -> Samples:
    if len(mix) == 1:
        return block[0]
    # Not a matrix product, whose rounding depends on where in the block a sample lies.
    mono = np.zeros(block.shape[1], np.float32)
    for channel, weight in zip(block, mix, strict=True):
        mono += channel * np.float32(weight)
    return mono
