"""Where a recording might be cut between sentences, and the passages in which the recogniser hears it."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import numpy as np
from scipy.ndimage import maximum_filter1d, uniform_filter1d

from corpus.audio.scan import Scan
from corpus.audio.segment import runs
from corpus.audio.vad import FRAME_SECONDS
from corpus.pretrained.excerpts import Sound
from corpus.pretrained.mel import HOP
from corpus.transcribe.align.pauses import ending_chances
from schemas.heard import Gap, Outline, SpanMs

_STEP_MS = 10  # the scan's frames are too coarse for a pause of 50 ms
_BLOCK_MS = 16_000
_DIP_DB, _AROUND_STEPS, _FADING_STEPS, _LAG_STEPS = 15, 101, 31, 10
_SHORTEST_GAP_STEPS, _SHORTEST_SOUND_STEPS = 4, 4
_NO_SPEECH, _SURELY_SPEECH = 0.3, 0.5
_PASSAGE_PAUSE_MS, _LONGEST_PASSAGE_MS, _SHORTEST_PASSAGE_MS = 400, 6000, 800
_MOST_CHOICES = 60
_PADDING_MS = 250


def outline(path: str, scan: Scan, on_block: Callable[[], None] = lambda: None) -> Outline:
    length = scan.length * 1000 // scan.sample_rate // _STEP_MS * _STEP_MS
    blocks = Sound(path, scan.mix, scan.length).excerpts(
        list(pairwise([*range(0, length, _BLOCK_MS), length])), on_block
    )
    power = np.concatenate([block.reshape(-1, HOP).var(axis=1) for block in blocks])
    speech = np.interp(
        np.arange(len(power)) * _STEP_MS / 1000 / FRAME_SECONDS, np.arange(len(scan.speech)), scan.speech
    )
    for start, end in runs(speech >= _NO_SPEECH):
        if speech[start:end].max() < _SURELY_SPEECH:  # a breath or a rustle
            speech[start:end] = 0
    gaps = _gaps(power, speech)
    endings = ending_chances(gaps)
    pauses = [
        0,
        *(i for i in range(1, len(gaps) - 1) if gaps[i].end - gaps[i].start >= _PASSAGE_PAUSE_MS),
        len(gaps) - 1,
    ]
    passages = [
        between(gaps[a], gaps[b]) for pair in pairwise(pauses) for a, b in _short_enough(gaps, endings, *pair) if a < b
    ]
    return Outline(tuple(gaps), tuple(passages))


def between(before: Gap, after: Gap, padding_ms: int = _PADDING_MS) -> SpanMs:
    """The speech between two gaps. Neighbours share a gap at its quietest point, so no sample is in two spans."""
    return max(before.end - padding_ms, before.quietest), min(after.start + padding_ms, after.quietest)


def _gaps(power: np.ndarray, speech: np.ndarray) -> list[Gap]:
    level = 10 * np.log10(np.maximum(uniform_filter1d(power.astype(float), 3), 1e-10))
    around = maximum_filter1d(level, _AROUND_STEPS)
    below = around - 10 * np.log10(power + 1e-10)
    # The detector is early to call a fading word over, so next to speech the level has to agree with it.
    unspoken = (maximum_filter1d(speech, _FADING_STEPS) < _NO_SPEECH) | ((speech < _NO_SPEECH) & (below > _DIP_DB / 2))
    quiet = unspoken | (below > _DIP_DB)
    for start, end in runs(~quiet):
        if end - start < _SHORTEST_SOUND_STEPS and speech[start:end].max() < _SURELY_SPEECH:  # a click
            quiet[start:end] = True
    quiet[[0, -1]] = True
    gaps = []
    for start, end in runs(quiet).tolist():
        opens, closes = start == 0, end == len(quiet)
        if end - start < _SHORTEST_GAP_STEPS and not (opens or closes):
            continue
        depth = float(min(around[start], around[end - 1]) - level[start:end].min())
        silent = (start + np.flatnonzero(speech[start:end] < _NO_SPEECH)).tolist()
        if len(silent) >= _FADING_STEPS:
            # A last syllable may be as weak as a dip. In a long pause there is room to believe the detector.
            start, end = max(start, silent[0] - _LAG_STEPS), min(end, silent[-1] + _LAG_STEPS)
            quietest = (start + end) // 2
        else:
            lowest = np.flatnonzero(level[start:end] <= level[start:end].min() + 3)
            quietest = start + int(lowest[len(lowest) // 2])
        quietest = 0 if opens else len(quiet) if closes else quietest
        gaps.append(Gap(start * _STEP_MS, end * _STEP_MS, quietest * _STEP_MS, round(depth, 1)))
    return gaps


def _short_enough(gaps: Sequence[Gap], endings: np.ndarray, first: int, last: int) -> Iterator[tuple[int, int]]:
    """Cut where a sentence most likely ends: small models skip sentences in a long passage, and words at its edges."""
    while gaps[last].start - gaps[first].end > _LONGEST_PASSAGE_MS and last - first > 1:
        earliest, latest = gaps[first].end + _SHORTEST_PASSAGE_MS, gaps[last].start - _SHORTEST_PASSAGE_MS
        choices = range(first + 1, min(last, first + _MOST_CHOICES))
        cut = max(choices, key=lambda index: (earliest <= gaps[index].start <= latest, endings[index]))
        yield from _short_enough(gaps, endings, first, cut)
        first = cut
    yield first, last
