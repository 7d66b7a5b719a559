"""Every stretch between two gaps that a sentence might be, and how well its letters and its length fit there."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from corpus.transcribe.align.anchors import find_anchors
from corpus.transcribe.align.track import Track
from corpus.transcribe.likeness import MISHEARD, likeness

_MARGIN, _FARTHEST = 30, 300  # letters beyond the anchors around a sentence, and from the anchor next to it
_PACES = (0.3, 2.5)  # the least and most time that a sentence may take, against the recording's pace
_PACE_SPREAD = 0.35
_MOST_PLACES = 300


class Places(NamedTuple):
    """Where one sentence may lie, from a first gap to a last. Scores are log-odds against its being other speech."""

    firsts: np.ndarray
    lasts: np.ndarray
    by_length: np.ndarray
    by_letters: np.ndarray

    def only(self, kept: np.ndarray) -> "Places":
        return Places(*(column[kept] for column in self))


def find_places(sentences: Sequence[str], track: Track) -> Iterator[Places]:
    """Of each sentence, given as its letters."""
    in_text, in_track = find_anchors("".join(sentences), track.letters)
    for letters, end in zip(sentences, accumulate(map(len, sentences)), strict=True):
        near = (_gaps_near(position, in_text, in_track, track) for position in (end - len(letters), end))
        firsts, lasts = (grid.ravel() for grid in np.meshgrid(*near))
        paces = (track.seconds[lasts] - track.seconds[firsts] + 0.2) / (len(letters) / track.pace + 0.2)
        fitting = (lasts > firsts) & (paces > _PACES[0]) & (paces < _PACES[1]) & bool(letters)
        firsts, lasts = firsts[fitting], lasts[fitting]
        stretches = zip(track.positions[firsts].tolist(), track.positions[lasts].tolist(), strict=True)
        by_letters = np.logaddexp([likeness(letters, track.letters[start:end]) for start, end in stretches], MISHEARD)
        places = Places(firsts, lasts, -0.5 * (np.log(paces[fitting]) / _PACE_SPREAD) ** 2, by_letters)
        rough = places.by_length + places.by_letters + np.log(track.endings[firsts] * track.endings[lasts])
        yield places.only(np.argsort(-rough, kind="stable")[:_MOST_PLACES])


def _gaps_near(position: int, in_text: np.ndarray, in_track: np.ndarray, track: Track) -> np.ndarray:
    """The gaps at which this position of the text may lie."""
    after = min(int(np.searchsorted(in_text, position, "right")), len(in_text) - 1)
    # One anchor may be a chance match, so the range reaches a few further.
    low, high = in_track[max(after - 4, 0)] - _MARGIN, in_track[min(after + 3, len(in_track) - 1)] + _MARGIN
    ranges = []
    for anchor in (after - 1, after):
        expected = min(max(in_track[anchor] + position - in_text[anchor], low), high)
        bounds = max(low, expected - _FARTHEST), min(high, expected + _FARTHEST) + 1
        ranges.append(np.arange(*np.searchsorted(track.positions, bounds)))
    return np.union1d(*ranges)
