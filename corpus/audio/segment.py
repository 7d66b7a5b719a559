"""Where in a scanned recording the clips begin and end."""

from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from corpus.audio.samples import Span
from corpus.audio.scan import Scan
from corpus.audio.vad import FRAME_SECONDS
from schemas.processing import Audio

# Speech is a run of frames above _MAYBE in which one is above _LIKELY. Clatter often gets that far, so where
# nobody has said that there is speech, a clip also needs a frame above _SURELY.
_MAYBE, _LIKELY, _SURELY = 0.4, 0.5, 0.8


def runs(mask: NDArray[np.bool_]) -> NDArray[np.intp]:
    """The start and end of each run of true values, as rows."""
    bounded = np.zeros(len(mask) + 2, bool)
    bounded[1:-1] = mask
    return np.flatnonzero(bounded[1:] != bounded[:-1]).reshape(-1, 2)


def speech_spans(scan: Scan) -> list[Span]:
    """Unpadded. An edge lies where the chance of speech crosses the threshold, not at a frame's border."""
    chance = scan.speech
    spans = []
    for first, end in runs(chance > _MAYBE).tolist():
        if chance[first:end].max() > _LIKELY:
            start = first + 0.5 - _reach(chance[first], chance[first - 1]) if first else 0
            stop = end - 0.5 + _reach(chance[end - 1], chance[end]) if end < len(chance) else end
            spans.append((round(start * scan.frame), min(round(stop * scan.frame), scan.length)))
    return spans


def _reach(inside: float, outside: float) -> float:
    return float((inside - _MAYBE) / (inside - outside))


def trimmed(scan: Scan, speech: list[Span], settings: Audio) -> Span:
    """From the first speech to the last."""
    padding = round(settings.padding_seconds * scan.sample_rate)
    return max(0, speech[0][0] - padding), min(scan.length, speech[-1][1] + padding)


def cut_at_pauses(scan: Scan, speech: list[Span], settings: Audio) -> list[Span]:
    rate = scan.sample_rate
    kept = [
        (start, end) for start, end in _phrases(scan, speech, settings) if end - start >= settings.min_seconds * rate
    ]
    # Neighbours share the pause between them, so no sample is in two clips.
    borders = [0, *((before[1] + after[0]) // 2 for before, after in pairwise(kept)), scan.length]
    padding = round(settings.padding_seconds * rate)
    padded = [
        (max(start - padding, borders[i]), min(end + padding, borders[i + 1])) for i, (start, end) in enumerate(kept)
    ]
    return [piece for span in padded for piece in under_maximum(scan, span, settings)]


def _phrases(scan: Scan, speech: list[Span], settings: Audio) -> list[Span]:
    """Sure speech joined across short pauses. Doubtful speech may lengthen a phrase, but never makes or joins any."""
    pause = settings.min_pause_seconds * scan.sample_rate
    phrases: list[Span] = []
    doubtful: list[Span] = []
    for start, end in speech:
        if scan.speech[scan.frames_of((start, end))].max() <= _SURELY:
            doubtful.append((start, end))
        elif phrases and start - phrases[-1][1] < pause:
            phrases[-1] = (phrases[-1][0], end)
        else:
            phrases.append((start, end))
    starts = [start for start, _ in phrases]
    for start, end in doubtful:
        following = bisect(starts, start)
        near = [i for i in (following - 1, following) if 0 <= i < len(phrases)]
        gap, index = min(((max(start - phrases[i][1], phrases[i][0] - end), i) for i in near), default=(pause, 0))
        if gap < pause:
            phrases[index] = (min(phrases[index][0], start), max(phrases[index][1], end))
    return phrases


def under_maximum(scan: Scan, span: Span, settings: Audio) -> Iterator[Span]:
    """Cut a span that is too long at its quietest points."""
    start, end = span
    longest = int(settings.max_seconds * scan.sample_rate)
    shortest = max(longest // 4, int(settings.min_seconds * scan.sample_rate))
    while end - start > longest:
        first = int((start + shortest) / scan.frame) + 1
        last = max(first + 1, int(min(start + longest, end - shortest) / scan.frame))
        # Averaged over 160 ms, so that a gap between words wins over the closure of a stop within one.
        reach = round(0.064 / FRAME_SECONDS)
        level = np.convolve(scan.power[first - reach : last + reach], np.hanning(2 * reach + 3)[1:-1], "valid")
        cut = min(round((first + int(level.argmin()) + 0.5) * scan.frame), start + longest)
        yield start, cut
        start = cut
    yield start, end
