"""How many voices a recording has, and what each sounds like.

The vectors of one voice's phrases scatter, and the more so the shorter the phrases are. Groups of phrases are merged by
Ward's rule until the closest two lie further apart than that scatter explains.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage

from corpus.audio.samples import Samples

Labels = NDArray[np.intp]

_APART = 2.9  # the squared distance between two groups, over what chance would give
_PHRASE_SCATTER = 0.5  # what a phrase of any length keeps of its tone, against what a second keeps of its words
_DRIFT = 0.05  # nor does a voice stay quite the same, or else an hour of it would always divide
_EXPECTED_PHRASES = 100  # the weight of the expected scatter, against that which is seen
_ALIKE_SHARE = 0.15  # of the pairs of phrases, which are taken for one voice's if nothing is known of the encoder
_FIRST_GROUPS = 40
_MOST_PHRASES = 2000  # the work is their square


def find_voices(phrases: Samples, seconds: np.ndarray, scatter: float | None, fewest: int, most: int) -> Samples:
    """A vector for each voice, from one for each phrase. `scatter` is that which is usual for their encoder."""
    step = -(-len(phrases) // _MOST_PHRASES)
    phrases, weights = phrases[::step], weights_of(seconds[::step])
    if len(phrases) == 1:
        return phrases
    if scatter is None:
        costs = squared_distances(phrases, phrases) / np.add.outer(1 / weights, 1 / weights)
        scatter = float(np.quantile(costs[np.triu_indices(len(phrases), 1)], _ALIKE_SHARE))
    labels = fcluster(linkage(phrases, "ward"), _FIRST_GROUPS, "maxclust")
    while True:
        labels = np.unique(labels, return_inverse=True)[1]
        means = means_of(phrases, labels, weights)
        if len(means) <= fewest:
            return means
        seen = weights @ np.square(phrases - means[labels]).sum(axis=1)
        likely = (seen + _EXPECTED_PHRASES * scatter) / (len(phrases) - len(means) + _EXPECTED_PHRASES)
        doubts = 1 / np.bincount(labels, weights)
        distances, by_chance = squared_distances(means, means), np.add.outer(doubts, doubts)
        np.fill_diagonal(distances, np.inf)
        pair = np.unravel_index((distances / by_chance).argmin(), distances.shape)
        if len(means) <= most and distances[pair] > _APART * max(likely, 1e-6) * (by_chance[pair] + _DRIFT):
            return means
        labels[labels == pair[1]] = pair[0]


def weights_of(seconds: np.ndarray) -> np.ndarray:
    """How much phrases of these lengths say of their voice."""
    return 1 / (_PHRASE_SCATTER + 1 / seconds)


def squared_distances(vectors: Samples, means: Samples) -> Samples:
    return np.square(vectors).sum(axis=1)[:, None] - 2 * vectors @ means.T + np.square(means).sum(axis=1)


def means_of(vectors: Samples, labels: Labels, weights: np.ndarray) -> Samples:
    """In order of label; one that is not used has no row."""
    order = np.argsort(labels, kind="stable")
    firsts = np.unique(labels[order], return_index=True)[1]
    sums = np.add.reduceat(vectors[order] * weights[order, None], firsts)
    return (sums / np.add.reduceat(weights[order], firsts)[:, None]).astype(np.float32)
