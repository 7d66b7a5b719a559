"""Integrated loudness as ITU-R BS.1770-4 defines it, and setting it under a peak ceiling."""

import math
from functools import cache

import numpy as np
from numba import njit
from numpy.typing import NDArray

from corpus.audio.samples import Samples, peak

_QUIETEST_LUFS = -150.0


def loudness_lufs(samples: Samples, sample_rate: int, heard_at_lufs: float = -23) -> float:
    """A clip under 400 ms counts as one block.

    The standard's gate at -70 LUFS is applied as it will be once the clip is at `heard_at_lufs`, so that a very
    quiet recording gets the right gain too.
    """
    energy = _gated_energy(samples, _k_weighting(sample_rate), sample_rate // 10, 10 ** ((-70 - heard_at_lufs) / 10))
    return -0.691 + 10 * math.log10(energy) if energy > 0 else _QUIETEST_LUFS


def set_loudness(
    samples: Samples, sample_rate: int, target_lufs: float, peak_dbfs: float, amplify: bool = True
) -> tuple[Samples, float]:
    """The samples at the target, or as near as the ceiling allows, and the loudness reached."""
    measured = loudness_lufs(samples, sample_rate, target_lufs)
    if measured <= _QUIETEST_LUFS:
        return samples, _QUIETEST_LUFS
    gain_db = min(target_lufs - measured, peak_dbfs - 20 * math.log10(peak(samples)), math.inf if amplify else 0)
    return samples * np.float32(10 ** (gain_db / 20)), measured + gain_db


@cache
def _k_weighting(sample_rate: int) -> NDArray[np.float64]:
    """Rows of b0 b1 b2 a1 a2: the shelf and the high-pass. At 48 kHz they are the standard's two tables."""
    k, q = math.tan(math.pi * 1681.974450955533 / sample_rate), 0.7071752369554196
    high = 10 ** (3.999843853973347 / 20)
    middle = high**0.4996667741545416 * k / q
    shelf = np.array(
        [high + middle + k * k, 2 * (k * k - high), high - middle + k * k, 2 * (k * k - 1), 1 - k / q + k * k]
    )
    shelf /= 1 + k / q + k * k
    k, q = math.tan(math.pi * 38.13547087602444 / sample_rate), 0.5003270373238773
    scale = 1 + k / q + k * k
    return np.array([shelf, [1, -2, 1, 2 * (k * k - 1) / scale, (1 - k / q + k * k) / scale]])


@njit(cache=True, fastmath={"contract"})
def _gated_energy(samples: Samples, filters: NDArray[np.float64], hop: int, silent_ratio: float) -> float:
    b0, b1, b2, a1, a2 = filters[0]
    d1, d2 = filters[1, 3], filters[1, 4]
    x1 = x2 = s1 = s2 = w1 = w2 = 0.0  # the last two inputs, and outputs of each filter
    hops = np.zeros(len(samples) // hop + 1)
    for index in range(len(hops)):
        total = 0.0
        for sample in samples[index * hop : (index + 1) * hop]:
            # The offset, which the high-pass removes, keeps silence from decaying into slow subnormal numbers.
            value = sample + 1e-30
            # The newest output comes last, so that a sample waits for one operation of the sample before.
            shelved = b0 * value + b1 * x1 + b2 * x2 - a2 * s2 - a1 * s1
            weighted = shelved - 2 * s1 + s2 - d2 * w2 - d1 * w1
            x1, x2, s1, s2, w1, w2 = value, x1, shelved, s1, weighted, w1
            total += weighted * weighted
        hops[index] = total
    if len(hops) < 5:
        return hops.sum() / len(samples)
    blocks = np.empty(len(hops) - 4)
    for index in range(len(blocks)):
        blocks[index] = (hops[index] + hops[index + 1] + hops[index + 2] + hops[index + 3]) / (4 * hop)
    energy = 0.0
    for _ in range(3):  # the absolute gate depends on the result, and settles at once
        audible = _mean_from(blocks, energy * silent_ratio)
        energy = _mean_from(blocks, max(audible / 10, energy * silent_ratio))
    # A word in the last 100 ms of a clip falls in no whole block.
    return max(energy, hops.sum() / len(samples) / 2)


@njit(cache=True)
def _mean_from(values: NDArray[np.float64], least: float) -> float:
    total, count = 0.0, 0
    for value in values:
        if value >= least:
            total, count = total + value, count + 1
    return total / count
