"""Dividing a sentence that is too long for one clip, or a text with no full stops, where its speaker paused."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from corpus.transcribe.align.anchors import find_anchors
from corpus.transcribe.align.track import Track
from corpus.transcribe.likeness import likeness

# Shares of the longest clip: of a sentence that stays whole, by its speech alone; and of a part, with its pauses.
_WHOLE, _PART = 0.7, 0.55
_LONGEST_PAUSE_MS = 3000  # a longer one says nothing of the speaker's pace
_AFTER_COMMA, _PAUSE_WEIGHT = 4.0, 4.0  # log-odds
_NEARBY = np.arange(-4, 4)  # gaps
_CONTEXT = 6  # letters


def within_limit(sentences: Sequence[str], letters_of: Callable[[str], str], track: Track, seconds: float) -> list[str]:
    paused = np.minimum(track.ends - track.starts, _LONGEST_PAUSE_MS)[1:-1].sum() / 1000
    whole = _WHOLE * seconds * track.pace
    part = max(_PART * seconds * track.pace / (1 + paused / (track.seconds[-1] + 1)), 8)
    spellings = [[letters_of(word) for word in sentence.split()] for sentence in sentences]
    if all(sum(map(len, own)) <= whole for own in spellings):
        return list(sentences)
    text = "".join(word for own in spellings for word in own)
    word_ends = np.cumsum([len(word) for own in spellings for word in own])
    nearest = np.searchsorted(track.positions, np.interp(word_ends, *find_anchors(text, track.letters)))
    gap_near = dict(zip(word_ends.tolist(), nearest.tolist(), strict=True))

    def odds_of_pause(position: int) -> float:
        near = (gap_near[position] + _NEARBY).clip(0, len(track.gaps) - 1)
        return max(_meeting(text, position, track, gap) for gap in near)

    parts, offset = [], 0
    for sentence, own in zip(sentences, spellings, strict=True):
        words, ends = sentence.split(), np.cumsum([len(word) for word in own])
        commas = [_AFTER_COMMA * word.endswith(tuple("،,؛;:")) for word in words]
        pauses = np.add([odds_of_pause(offset + end) for end in ends], commas)
        parts += [
            " ".join(words[first:end]) for first, end in _divided(ends, pauses, part if ends[-1] > whole else whole)
        ]
        offset += ends[-1]
    return parts


def _meeting(text: str, position: int, track: Track, gap: int) -> float:
    """How well a gap suits a place in the text. The words on both sides must have been heard: a long pause alone
    would as gladly take the place a word further on."""
    heard = track.positions[gap]
    before = likeness(text[max(position - _CONTEXT, 0) : position], track.letters[max(heard - _CONTEXT, 0) : heard])
    after = likeness(text[position : position + _CONTEXT], track.letters[heard : heard + _CONTEXT])
    return before + after + _PAUSE_WEIGHT * np.log(track.endings[gap])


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
