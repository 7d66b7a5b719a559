"""Arithmetic on vectors that belong to groups, such as a speaker's clips."""

from collections.abc import Hashable, Iterable

import numpy as np
from numpy.typing import NDArray

from corpus.audio.samples import Samples

Indexes = NDArray[np.intp]


def numbered(names: Iterable[Hashable]) -> Indexes:
    """A number for each name, counting from 0 in order of first appearance."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(name, len(numbers)) for name in names], np.intp)


def means(points: Samples, groups: Indexes) -> Samples:
    sums = np.zeros((groups.max() + 1, points.shape[1]), np.float32)
    np.add.at(sums, groups, points)
    sums /= np.bincount(groups)[:, None]
    return sums
