"""same_voice and mixed_voices, from speaker embeddings.

An encoder's thresholds don't carry from one corpus to another. So every distance is set against two that this corpus
gives: how far a speaker's own clips scatter, and how near each speaker's nearest neighbour usually is.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpus.audio.samples import Samples
from corpus.audit.methods.grouping import Indexes, means

FEWEST_SPEAKERS, FEWEST_CLIPS = 3, 2
_FEWEST_OF_A_VOICE = 4  # clips, on each side of a split
_SAME_OF_NEAREST, _SAME_OF_SCATTER = 0.5, 0.3
_MIXED_OF_NEAREST, _MIXED_OF_SCATTER = 1.0, 0.8
_ERRORS = 2  # standard errors of margin
_CHUNK = 1024


class Pair(NamedTuple):
    one: int
    other: int
    nearness: float  # their distance over that of a usual nearest neighbour


class Split(NamedTuple):
    speaker: int
    fewer: Indexes  # clips, the most distinct first
    more: Indexes
    distance: float  # between the two, over that of a usual nearest neighbour


class SpeakerDistances:
    """`speakers` and `words` number each clip's speaker and text. Every speaker has at least FEWEST_CLIPS."""

    def __init__(self, vectors: Samples, speakers: Indexes, words: Indexes) -> None:
        self._vectors = _without_words(vectors - vectors.mean(axis=0), speakers, words)
        self._speakers, self._counts = speakers, np.bincount(speakers)
        self._centres = means(self._vectors, speakers)
        residuals = self._vectors - self._centres[speakers]
        squares = np.bincount(speakers, (residuals**2).sum(axis=1))
        self._scatter = float(np.median(squares / (self._counts - 1))) + 1e-9
        freedom = len(vectors) - len(self._counts)
        covariance = residuals.T @ residuals / freedom
        # The standard error of a squared distance between the means of one clip and of very many.
        self._error = np.sqrt(2 * max((covariance**2).sum() - np.trace(covariance) ** 2 / freedom, 1e-12))
        self._noise = squares / (self._counts - 1) / self._counts  # what chance adds to a mean's squared distance
        self._nearest, self._distances = self._neighbours()
        self._usual = max(float(np.quantile(self._distances, 0.6, method="higher")), 1e-9)
        self._bar = min(_SAME_OF_NEAREST * self._usual, _SAME_OF_SCATTER * self._scatter)

    @property
    def comparable(self) -> NDArray[np.bool_]:
        """The speakers who have enough clips for a double of theirs to be recognised."""
        return _ERRORS * self._error * 2 / self._counts < self._bar

    @property
    def divisible(self) -> NDArray[np.bool_]:
        return self._counts >= 2 * _FEWEST_OF_A_VOICE

    def same(self) -> list[Pair]:
        margins = _ERRORS * self._error * (1 / self._counts + 1 / self._counts[self._nearest])
        close = np.flatnonzero(self._distances.clip(0) + margins < self._bar).tolist()
        pairs = {tuple(sorted((one, int(self._nearest[one])))): self._distances[one] for one in close}
        return [Pair(one, other, max(float(distance), 0) / self._usual) for (one, other), distance in pairs.items()]

    def mixed(self) -> Iterator[Split]:
        clips_of = np.split(np.argsort(self._speakers, kind="stable"), np.cumsum(self._counts)[:-1])
        for speaker in np.flatnonzero(self.divisible).tolist():
            clips = clips_of[speaker]
            order, size, distance = _best_split(self._vectors[clips])
            if distance > max(_MIXED_OF_NEAREST * self._usual, _MIXED_OF_SCATTER * self._scatter):
                yield Split(speaker, clips[order[:size]], clips[order[size:]][::-1], distance / self._usual)

    def _neighbours(self) -> tuple[Indexes, Samples]:
        lengths = (self._centres**2).sum(axis=1) - self._noise
        nearest, distances = [], []
        for first in range(0, len(lengths), _CHUNK):
            rows = slice(first, first + _CHUNK)
            squared = lengths[rows, None] + lengths - 2 * self._centres[rows] @ self._centres.T
            np.fill_diagonal(squared[:, first:], np.inf)
            nearest.append(squared.argmin(axis=1))
            distances.append(squared.min(axis=1))
        return np.concatenate(nearest), np.concatenate(distances)


def _without_words(vectors: Samples, speakers: Indexes, words: Indexes) -> Samples:
    """A short clip's embedding tells the word as well as the voice. Take out what a text adds for everybody."""
    repeated = (np.bincount(words) >= 5)[words, None]
    for _ in range(3):
        vectors = vectors - means(vectors - means(vectors, speakers)[speakers], words)[words] * repeated
    return vectors


def _best_split(vectors: Samples) -> tuple[Indexes, int, float]:
    """An order of the clips, how many of the first are one voice, and its squared distance from the rest."""
    count, centred = len(vectors), vectors - vectors.mean(axis=0)
    order = np.argsort(np.linalg.eigh(centred @ centred.T)[1][:, -1])
    sizes = np.arange(1, count)
    between = (np.cumsum(centred[order], axis=0)[:-1] ** 2).sum(axis=1) * count / (sizes * (count - sizes))
    size = int(between.argmax()) + 1
    if size > count - size:
        order, size, best = order[::-1], count - size, between[size - 1]
    else:
        best = between[size - 1]
    if size < _FEWEST_OF_A_VOICE:
        return order, size, 0.0
    # Twice the scatter that is left is taken off, since the split was chosen to look as wide as it can.
    within = ((centred**2).sum() - best) / (count - 2)
    return order, size, float((best - 2 * within) * count / (size * (count - size)))
