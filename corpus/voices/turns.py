"""Who speaks when."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise

import numpy as np

from corpus.voices.cells import Cells
from corpus.voices.clusters import find_voices, means_of, squared_distances
from corpus.voices.phrases import find_phrases
from schemas.heard import SpanMs, Turn
from schemas.listening import GE2E, Voices

# What a change of speaker costs, in variances: people mostly take over in a pause.
_CHANGE_IN_SPEECH, _CHANGE_IN_PAUSE = 2.0, 0.3
_FULL_PAUSE_MS = 400
_GE2E_SCATTER = 0.215  # measured on Arabic sentences and commands, with the timbre
_SHORTEST_PART_MS = 300
_CLEAR_MAJORITY = 0.8


def find_turns(cells: Cells, settings: Voices) -> list[Turn]:
    if not cells.spans:
        return []
    pauses = np.array([after[0] - before[1] for before, after in pairwise(cells.spans)])
    changes = np.interp(pauses, (0, _FULL_PAUSE_MS), (_CHANGE_IN_SPEECH, _CHANGE_IN_PAUSE))
    seconds, scatter = np.diff(cells.spans).ravel() / 1000, _GE2E_SCATTER if settings.model == GE2E else None
    phrases = find_phrases(cells, pauses, seconds, scatter)
    vectors, lengths = means_of(cells.vectors, phrases, seconds), np.bincount(phrases, seconds)
    voices = find_voices(vectors, lengths, scatter, settings.min_speakers, settings.max_speakers)
    distances = squared_distances(cells.vectors, voices)
    path = _cheapest_path(distances / max(distances.min(axis=1).mean(), 1e-6), changes)
    numbers = {label: number for number, label in enumerate(dict.fromkeys(path), 1)}
    turns = []
    for label, members in groupby(zip(path, cells.spans, strict=True), lambda pair: pair[0]):
        spans = [span for _, span in members]
        turns.append(Turn(spans[0][0], spans[-1][1], numbers[label]))
    return turns


def _cheapest_path(costs: np.ndarray, changes: np.ndarray) -> list[int]:
    """Viterbi's algorithm."""
    totals, origins = costs[0], []
    for cost, change in zip(costs[1:], changes, strict=True):
        switched = totals.min() + change
        origins.append(np.where(totals <= switched, np.arange(len(totals)), totals.argmin()))
        totals = np.minimum(totals, switched) + cost
    path = [int(totals.argmin())]
    for origin in reversed(origins):
        path.append(int(origin[path[-1]]))
    return path[::-1]


def cut_at_turns(span: SpanMs, turns: Sequence[Turn]) -> list[SpanMs]:
    borders = [span[0]]
    for before, after in pairwise(_during(span, turns)):
        border = (before.end + after.start) // 2
        if min(border - borders[-1], span[1] - border) >= _SHORTEST_PART_MS:
            borders.append(border)
    return list(pairwise([*borders, span[1]]))


def voice_in(span: SpanMs, turns: Sequence[Turn]) -> int | None:
    """None unless nearly all its speech is one speaker's."""
    shares: Counter[int] = Counter()
    for turn in _during(span, turns):
        shares[turn.voice] += min(turn.end, span[1]) - max(turn.start, span[0])
    return next((voice for voice, share in shares.items() if share >= _CLEAR_MAJORITY * shares.total()), None)


def _during(span: SpanMs, turns: Sequence[Turn]) -> Sequence[Turn]:
    first = bisect_right(turns, span[0], key=lambda turn: turn.end)
    return turns[first : bisect_left(turns, span[1], key=lambda turn: turn.start)]
