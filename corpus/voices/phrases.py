"""Joining a recording's cells into phrases, each of which is very likely one speaker's."""

from itertools import pairwise

import numpy as np

from corpus.voices.cells import PAUSE_MS, Cells
from corpus.voices.clusters import Labels, weights_of

_PIECE_CELLS, _PHRASE_CELLS = 6, 12
_ALIKE = 1.5  # the squared distance between two pieces, over what chance would give


def find_phrases(cells: Cells, pauses: np.ndarray, seconds: np.ndarray, scatter: float | None) -> Labels:
    """Numbers each cell's phrase. The pieces of one sentence share its tone, and left apart would pass for a voice."""
    runs = np.split(np.arange(len(seconds)), np.flatnonzero(pauses) + 1)
    pieces = [piece for run in runs for piece in np.array_split(run, -(-len(run) // _PIECE_CELLS))]

    def unlikeness(*pair: np.ndarray) -> float:
        one, other = (np.average(cells.vectors[own], axis=0, weights=seconds[own]) for own in pair)
        return np.square(one - other).sum() / sum(1 / weights_of(seconds[own].sum()) for own in pair)

    if scatter is None:  # most neighbours are one speaker's
        scatter = float(np.median([unlikeness(*pair) for pair in pairwise(pieces)] or [0]))
    phrases = [pieces[0]]
    for piece in pieces[1:]:
        may_join = pauses[piece[0] - 1] < PAUSE_MS and len(phrases[-1]) + len(piece) <= _PHRASE_CELLS
        if may_join and unlikeness(phrases[-1], piece) < _ALIKE * scatter:
            phrases[-1] = np.concatenate([phrases[-1], piece])
        else:
            phrases.append(piece)
    return np.repeat(np.arange(len(phrases)), list(map(len, phrases)))
