"""A recording's speech in cells of about half a second, each with the voice vector of the speech around it."""

from bisect import bisect
from collections.abc import Callable
from itertools import accumulate, groupby, islice, pairwise
from typing import NamedTuple

import numpy as np
from scipy.ndimage import maximum_filter1d

from corpus.audio.decode import excerpts
from corpus.audio.samples import Samples
from corpus.audio.scan import Scan
from corpus.audio.segment import runs, speech_spans
from corpus.audio.vad import FRAME_SECONDS
from corpus.pretrained.excerpts import Sound
from corpus.pretrained.mel import RATE
from corpus.voices.encoders import embed
from corpus.voices.timbre import Timbres, with_timbre
from schemas.heard import SpanMs

_CELL_MS, _WINDOW_MS = 500, 1600
_FRAME_MS = round(FRAME_SECONDS * 1000)
PAUSE_MS = 250
# A dip lies this far below the loudest frame around it.
_DIP_DB, _DIP_FRAMES, _AROUND_FRAMES = 28, 2, 31
_SHORTEST_RUN_MS = 700
_BATCH = 128


class Cells(NamedTuple):
    spans: list[SpanMs]
    vectors: Samples


def embed_cells(path: str, scan: Scan, model: str, on_block: Callable[[], None] = lambda: None) -> Cells:
    spans = [cell for run in _runs(scan) for cell in _divided(scan, *run)]
    if not spans:
        return Cells([], np.zeros((0, 0), np.float32))
    windows = _windows(spans)
    distinct = sorted(set(windows))
    speech = Sound(path, scan.mix, scan.length).excerpts(spans, on_block)
    clips = excerpts(speech, 0, ((start * RATE // 1000, end * RATE // 1000) for start, end in distinct))
    encoded, timbres = [], Timbres()
    while batch := list(islice(clips, _BATCH)):
        encoded.append(embed(batch, model))
        for clip in batch:
            timbres.add(clip)
    vectors = with_timbre(np.vstack(encoded), timbres)
    of_window = dict(zip(distinct, vectors, strict=True))
    return Cells(spans, np.array([of_window[window] for window in windows]))


def _runs(scan: Scan) -> list[SpanMs]:
    """Speech between pauses, and between the deep dips in its level, which may be all that parts two speakers."""
    speech = np.array(speech_spans(scan)).reshape(-1, 2) * 1000 // scan.sample_rate
    if not len(speech):
        return []
    dips = runs(scan.power < maximum_filter1d(scan.power, _AROUND_FRAMES) * 10 ** (-_DIP_DB / 10))
    dips = dips[dips[:, 1] - dips[:, 0] >= _DIP_FRAMES] * _FRAME_MS
    paused = np.flatnonzero(speech[1:, 0] - speech[:-1, 1] >= PAUSE_MS) + 1
    found: list[SpanMs] = []
    for part in np.split(speech, paused):
        edges = [int(part[0, 0]), int(part[-1, 1])]
        inside = dips[slice(*np.searchsorted(dips[:, 0], edges))].tolist()
        for start, end in sorted(inside, key=lambda dip: dip[0] - dip[1]):
            at = bisect(edges, start)
            if 0 < at < len(edges) and min(start - edges[at - 1], edges[at] - end) >= _SHORTEST_RUN_MS:
                edges[at:at] = start, end
        found += zip(edges[::2], edges[1::2], strict=True)
    return found


def _divided(scan: Scan, first: int, last: int) -> list[SpanMs]:
    """Each border is at the quietest frame near it, since a turn may be cut there."""
    reach = 4
    nominal = np.linspace(first, last, round((last - first) / _CELL_MS) + 1)[1:-1].astype(int) // _FRAME_MS
    quietest = [frame - reach + int(scan.power[frame - reach : frame + reach + 1].argmin()) for frame in nominal]
    borders = [first, *(int(frame * _FRAME_MS + _FRAME_MS // 2) for frame in quietest), last]
    return [cell for cell in pairwise(borders) if cell[0] < cell[1]]


def _windows(spans: list[SpanMs]) -> list[SpanMs]:
    """Each cell's window, in the time of the speech with its pauses taken out. None reaches across a pause."""
    edges = [0, *accumulate(end - start for start, end in spans)]
    run_of = [0, *accumulate(after[0] > before[1] for before, after in pairwise(spans))]
    windows = []
    for _, members in groupby(range(len(spans)), run_of.__getitem__):
        run = list(members)
        low, high = edges[run[0]], edges[run[-1] + 1]
        for cell in run:
            start = max(low, min((edges[cell] + edges[cell + 1] - _WINDOW_MS) // 2, high - _WINDOW_MS))
            windows.append((start, min(start + _WINDOW_MS, high)))
    return windows
