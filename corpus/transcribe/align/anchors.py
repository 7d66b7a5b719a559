"""A rough map from a text to what was heard, so that each sentence is looked for in one small stretch."""

from bisect import bisect_left
from collections import defaultdict

import numpy as np

_LETTERS = 6
_MOST_MATCHES = 16  # of one stretch of letters; a refrain must not make the work quadratic


def find_anchors(text: str, heard: str) -> np.ndarray:
    """Two rows, of positions in each: the longest chain of shared stretches that rises in both, and the ends."""
    places = defaultdict(list)
    for position in range(len(heard) - _LETTERS + 1):
        places[heard[position : position + _LETTERS]].append(position)
    lowest: list[int] = []  # for each length of chain, the lowest place that one ends at
    chains: list[tuple] = []
    for position in range(len(text) - _LETTERS + 1):
        matches = places.get(text[position : position + _LETTERS], [])
        nearest = bisect_left(matches, position * len(heard) / len(text))
        first = max(0, min(nearest - _MOST_MATCHES // 2, len(matches) - _MOST_MATCHES))
        for place in reversed(matches[first : first + _MOST_MATCHES]):
            length = bisect_left(lowest, place)
            lowest[length : length + 1] = [place]
            chains[length : length + 1] = [(position, place, chains[length - 1] if length else None)]
    anchors, chain = [(len(text), len(heard))], chains[-1] if chains else None
    while chain:
        anchors.append(chain[:2])
        chain = chain[2]
    return np.array([(0, 0), *reversed(anchors)]).T.copy()  # or every search would copy its row
