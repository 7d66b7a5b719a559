"""Playing a clip faster or slower.

soxr designs its filter anew for every call, which is most of the cost for a short clip. These few ratios are used on
every clip, so their filters are kept.
"""

from fractions import Fraction
from functools import cache

import numpy as np
from numba import njit

from corpus.audio.samples import Samples

# A windowed sinc that takes 75 dB or more off all that would alias. At 16 kHz its slope is 1.3 kHz wide.
_TAPS, _KAISER_BETA, _HALF_SLOPE = 64, 7.9, 0.08


def played_at(samples: Samples, speed: Fraction, length: int) -> Samples:
    """The first `length` samples of the playback; past the clip's end they are silent."""
    return _polyphase(np.ascontiguousarray(samples), _filters(speed), speed.numerator, length)


@cache
def _filters(speed: Fraction) -> Samples:
    """A row for each position that an output sample can have between two input samples."""
    half, cutoff = _TAPS // 2, min(1 / float(speed), 1) - _HALF_SLOPE
    offsets = np.arange(1 - half, half + 1) - np.arange(speed.denominator)[:, None] / speed.denominator
    filters = np.sinc(offsets * cutoff) * np.i0(_KAISER_BETA * np.sqrt(1 - np.square(offsets / half)))
    return (filters / filters.sum(axis=1, keepdims=True)).astype(np.float32)


@njit(cache=True, fastmath=True)
def _polyphase(samples: Samples, filters: Samples, step: int, length: int) -> Samples:
    phases = len(filters)
    padded = np.zeros(max(len(samples), length * step // phases) + 2 * _TAPS, np.float32)
    inner = padded[_TAPS // 2 - 1 :]
    for index in range(len(samples)):
        inner[index] = samples[index]
    output = np.empty(length, np.float32)
    for first in range(min(phases, length)):
        position, phase = divmod(first * step, phases)
        weights = filters[phase]
        for index in range(first, length, phases):
            heard, total = padded[position:], np.float32(0)
            for tap in range(_TAPS):
                total += weights[tap] * heard[tap]
            output[index] = total
            position += step
    return output
