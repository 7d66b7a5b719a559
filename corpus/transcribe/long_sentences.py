"""Dividing a sentence that is too long for one clip, or a text with no full stops, where its speaker paused."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate

import numpy as np

from corpus.transcribe.anchors import find_anchors
from corpus.transcribe.track import Track

_FULLNESS = 0.5  # of the longest clip, by speech alone: pauses and a slow stretch need the rest
_AFTER_COMMA, _PER_LETTER_OFF = 2.0, -1.0  # log-odds
_NEARBY = np.arange(-3, 3)  # gaps


def within_limit(sentences: Sequence[str], letters_of: Callable[[str], str], track: Track, seconds: float) -> list[str]:
    most = max(_FULLNESS * seconds * track.pace, 8)
    letters = list(map(letters_of, sentences))
    if all(len(own) <= most for own in letters):
        return list(sentences)
    in_text, in_track = find_anchors("".join(letters), track.letters).T
    parts = []
    for sentence, own, offset in zip(sentences, letters, accumulate(map(len, letters), initial=0), strict=False):
        words = sentence.split()
        ends = np.cumsum([len(letters_of(word)) for word in words], dtype=float)
        ends *= len(own) / max(ends[-1], 1)
        heard = np.interp(offset + ends, in_text, in_track)
        near = (np.searchsorted(track.positions, heard)[:, None] + _NEARBY).clip(0, len(track.gaps) - 1)
        odds = np.log(track.endings[near]) + _PER_LETTER_OFF * abs(track.positions[near] - heard[:, None])
        pauses = odds.max(axis=1) + [_AFTER_COMMA * word.endswith(tuple("،,؛;:")) for word in words]
        parts += [" ".join(words[first:end]) for first, end in _divided(ends, pauses, most)]
    return parts


def _divided(ends: np.ndarray, pauses: np.ndarray, most: float) -> Iterator[tuple[int, int]]:
    """Runs of words, given the letters up to the end of each word and the odds of a pause after it."""
    first, before = 0, 0.0
    while ends[-1] - before > most and first < len(ends) - 1:
        low, high = np.searchsorted(ends, [before + most / 4, min(before + most, ends[-1] - most / 4)])
        low = min(max(low, first), len(ends) - 2)
        last = int(low + pauses[low : max(high, low + 1)].argmax())
        yield first, last + 1
        first, before = last + 1, ends[last]
    yield first, len(ends)
