"""All that was heard in a recording, as one string of letters with the place of each gap in it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from corpus.transcribe.align.pauses import ending_chances
from corpus.transcribe.likeness import letters_of
from schemas.heard import Gap, Heard, Outline

_USUAL_PACE = 8.0
_SLOW_LETTER_MS, _SLOWNESS = 110, 1.4  # a slow letter takes this long, or this much longer than the speaker's usual
_SKIPPED, _SPARSENESS = "\0", 2.3  # it matches no letter; sparse, since a word may only be drawn out
_SNAP_MS = 100  # Whisper times a word about this well


@dataclass(frozen=True)
class Track:
    gaps: Sequence[Gap]
    letters: str
    # For each gap:
    starts: np.ndarray
    ends: np.ndarray
    positions: np.ndarray  # the letters before it
    seconds: np.ndarray  # the speech before it
    worded: np.ndarray  # the same, less the passages that held no words: coughs, rustles
    endings: np.ndarray  # the chance that a sentence ends there, before any is placed

    @property
    def pace(self) -> float:
        """Letters a second of speech; the usual, where there is too little to tell."""
        return (len(self.letters) + 5 * _USUAL_PACE) / (self.seconds[-1] + 5)


def track_of(outline: Outline, passages: Sequence[Heard]) -> Track:
    gaps = outline.gaps
    starts, ends = np.array([(gap.start, gap.end) for gap in gaps]).T
    spoken = np.concatenate([[0], np.cumsum(starts[1:] - ends[:-1])])
    # Whisper counts a pause to the word after it, so a word's letters are spread over its speech alone.
    words = [
        (letters, word is heard.words[-1], min(offset + word.start, end), min(offset + word.end, end))
        for (offset, end), heard in zip(outline.passages, passages, strict=True)
        for word in heard.words
        if (letters := letters_of(word.text))
    ]
    clock = np.column_stack([starts, ends]).ravel(), np.repeat(spoken, 2)
    bounds = np.interp([span for _, _, *span in words], *clock)
    paces = [(end - start) / (len(word[0]) + 1) for word, (start, end) in zip(words, bounds, strict=True)]
    slow_ms = max(_SLOW_LETTER_MS, _SLOWNESS * float(np.median(paces or [0])))
    pieces = [
        piece
        for (letters, is_last, *_), (start, end) in zip(words, bounds, strict=True)
        for piece in _with_skipped(letters, is_last, start, end, slow_ms)
    ]
    times = [np.zeros(0)]
    for letters, start, end in pieces:
        margin = min(_SNAP_MS, (end - start) / 2.01)
        times.append(np.linspace(start + margin, end - margin, len(letters)))
    positions = np.searchsorted(np.maximum.accumulate(np.concatenate(times)), spoken)
    text = "".join(letters for letters, *_ in pieces)
    positions[0], positions[-1] = 0, len(text)
    # Each stretch of speech lies in the last passage that starts before it ends.
    owners = np.searchsorted([start for start, _ in outline.passages], starts[1:]) - 1
    has_words = np.array([bool(heard.text) for heard in passages], bool)[owners]
    worded = np.concatenate([[0], np.cumsum(np.diff(spoken) * has_words)])
    return Track(gaps, text, starts, ends, positions, spoken / 1000, worded / 1000, ending_chances(gaps))


def _with_skipped(
    letters: str, is_last: bool, start: float, end: float, slow_ms: float
) -> list[tuple[str, float, float]]:
    """A word's times take in any speech before it that Whisper skipped, and the last word's any after it.

    Such speech gets stand-in letters, or else a neighbouring sentence could swallow it at no cost.
    """
    spare = max(0, end - start - slow_ms * (len(letters) + 1))
    skipped = _SKIPPED * int(spare / (_SPARSENESS * slow_ms))
    if is_last:
        return [(letters, start, end - spare), (skipped, end - spare, end)]
    return [(skipped, start, start + spare), (letters, start + spare, end)]
