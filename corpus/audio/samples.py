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


def power(samples: Samples) -> float:
    return float(np.mean(np.square(samples), dtype=np.float64))


def peak(samples: Samples) -> float:
    return float(max(samples.max(), -samples.min()))
