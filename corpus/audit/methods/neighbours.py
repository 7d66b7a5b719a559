"""Near neighbours among unit vectors in n log n time, by sorting on random hyperplanes."""

import numpy as np
from numpy.typing import NDArray

from corpus.audio.samples import Samples

_SORTS, _BITS, _BLOCK = 32, 24, 64
_BLOCKS_AT_ONCE = 512


def nearest(vectors: Samples, groups: NDArray[np.intp]) -> tuple[NDArray[np.intp], Samples]:
    """For each vector, the closest that was met outside its own group, and their cosine (-1 if none was).

    Close vectors fall on the same side of most hyperplanes, so in some of the sorts they land in the same block.
    """
    count = len(vectors)
    partners, cosines = np.arange(count), np.full(count, -1, np.float32)
    random = np.random.default_rng(0)
    for _ in range(_SORTS if count > _BLOCK else 1):
        sides = vectors @ random.standard_normal((vectors.shape[1], _BITS), np.float32) > 0
        order = np.roll(np.argsort(sides @ (1 << np.arange(_BITS)), kind="stable"), random.integers(_BLOCK))
        blocks = np.resize(order, (-(-count // _BLOCK), _BLOCK))
        for first in range(0, len(blocks), _BLOCKS_AT_ONCE):
            members = blocks[first : first + _BLOCKS_AT_ONCE]
            held, group = vectors[members], groups[members]
            alike = held @ held.transpose(0, 2, 1)
            alike[group[:, :, None] == group[:, None, :]] = -1
            best = alike.argmax(axis=2)
            cosine = np.take_along_axis(alike, best[:, :, None], axis=2)[:, :, 0]
            better = cosine > cosines[members]
            cosines[members[better]] = cosine[better]
            partners[members[better]] = np.take_along_axis(members, best, axis=1)[better]
    return partners, cosines
