"""The array type that every audio stage takes and returns, and its smallest operations."""

import numpy as np
import soxr
from numpy.typing import NDArray

Samples = NDArray[np.float32]
Span = tuple[int, int]  # from the first sample to one past the last


def resample(samples: Samples, from_rate: float, to_rate: float) -> Samples:
    return samples if from_rate == to_rate else soxr.resample(samples, from_rate, to_rate)


def fit_length(samples: Samples, length: int) -> Samples:
    """Cut or pad the end; for the few samples that rounding adds or takes."""
    if len(samples) >= length:
        return samples[:length]
    return np.concatenate([samples, np.zeros(length - len(samples), np.float32)])


def framed(samples: Samples, size: int, hop: int) -> Samples:
    """A view of whole frames, as rows. On short clips, the checks in NumPy's sliding_window_view would add up."""
    samples = np.ascontiguousarray(samples)
    shape, strides = ((len(samples) - size) // hop + 1, size), (hop * samples.itemsize, samples.itemsize)
    return np.ndarray(shape, samples.dtype, samples, 0, strides)


def power(samples: Samples) -> float:
    return float(np.mean(np.square(samples), dtype=np.float64))


def peak(samples: Samples) -> float:
    return float(max(samples.max(), -samples.min()))
