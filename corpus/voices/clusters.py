"""How many voices a recording has, and which speech is roughly whose.

Two groups of vectors are two voices if they are less like each other than each is like itself. That needs no
threshold on the cosine, which differs from encoder to encoder and from room to room.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage

from corpus.audio.samples import Samples

Labels = NDArray[np.intp]

_APART = 1.25  # the cosine distance between two groups, over that within them
_SPARE_GROUPS, _FEWEST_CELLS = 4, 4
# Cells that are close in time share sound, words and tone, so their likeness says nothing of a voice's.
_FAR_CELLS, _FAR_CELLS_IN_A_RUN = 4, 12
# A group with few distant pairs is taken to be as like itself as the recording's closer pairs are.
_USUAL_QUANTILE, _USUAL_PAIRS = 0.75, 30
_MOST_VECTORS = 2000  # the work is their square


def find_voices(vectors: Samples, runs: Labels, fewest: int, most: int) -> Labels:
    """Too many groups are made, and the closest two merged until all stand apart. `runs` numbers each cell's run."""
    chosen = np.arange(0, len(vectors), -(-len(vectors) // _MOST_VECTORS))
    sample, runs = vectors[chosen], runs[chosen]
    distant = abs(chosen[:, None] - chosen) >= np.where(runs[:, None] == runs, _FAR_CELLS_IN_A_RUN, _FAR_CELLS)
    if not distant.any():
        return np.zeros(len(vectors), np.intp)
    cosines = sample @ sample.T
    usual = np.quantile(cosines[distant], _USUAL_QUANTILE)
    pairs = distant.astype(np.float32)
    cosines *= pairs
    labels = fcluster(linkage(sample, "ward"), max(fewest, min(most + _SPARE_GROUPS, len(sample) // 5)), "maxclust")
    while True:
        labels = _settled(sample, labels)
        means = means_of(sample, labels)
        members = np.eye(len(means), dtype=np.float32)[labels]
        summed, counted = (((matrix @ members) * members).sum(axis=0) for matrix in (cosines, pairs))
        within = 1 - (summed + _USUAL_PAIRS * usual) / (counted + _USUAL_PAIRS)
        apart = (1 - means @ means.T) / (np.add.outer(within, within) / 2 + 1e-6)
        apart[members.sum(axis=0) < _FEWEST_CELLS] -= 1000  # merged first, each with its closest
        np.fill_diagonal(apart, np.inf)
        one, other = np.unravel_index(apart.argmin(), apart.shape)
        if len(means) <= fewest or (len(means) <= most and apart[one, other] > _APART):
            return squared_distances(vectors, means).argmin(axis=1)
        labels[labels == other] = one


def squared_distances(vectors: Samples, means: Samples) -> Samples:
    return np.square(vectors).sum(axis=1)[:, None] - 2 * vectors @ means.T + np.square(means).sum(axis=1)


def means_of(vectors: Samples, labels: Labels) -> Samples:
    return np.array([vectors[labels == label].mean(axis=0) for label in np.unique(labels)])


def _settled(vectors: Samples, labels: Labels) -> Labels:
    """A few rounds of k-means. The labels that come out are 0, 1, 2..., with none unused."""
    for _ in range(3):
        labels = squared_distances(vectors, means_of(vectors, labels)).argmin(axis=1)
    return np.unique(labels, return_inverse=True)[1]
