"""The report's distributions."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from corpus.audit.edition import Published
from corpus.audit.thresholds import Measured

_BINS = 24


class Histogram(NamedTuple):
    title: str
    unit: str
    edges: list[float]
    counts: list[int]  # the first and the last hold what lies beyond them too
    median: float


def histograms(clips: Sequence[Published], measured: Sequence[Measured]) -> list[Histogram]:
    found = [
        _histogram("Length", "s", (clip.duration for clip in clips)),
        _histogram("Signal to noise", "dB", (clip.snr_db for clip in clips)),
        _histogram("True bandwidth", "kHz", (clip.bandwidth_hz for clip in measured), 0.001),
        _histogram("Share of speech", "%", (clip.speech_share for clip in measured), 100),
        _histogram("Speaking rate", "letters/s", (clip.letters_per_second for clip in measured)),
        _histogram("Clipped samples", "%", (clip.clipped_share for clip in measured), 100),
    ]
    return [histogram for histogram in found if histogram]


def _histogram(title: str, unit: str, values: Iterable[float | None], scale: float = 1) -> Histogram | None:
    known = np.sort([value for value in values if value is not None]) * scale
    if not len(known):
        return None
    low, high = min(known[len(known) // 500], 0), max(known[-1 - len(known) // 500], 1)
    magnitude = 10 ** math.floor(math.log10((high - low) / _BINS))
    step = next(size * magnitude for size in (1, 2, 2.5, 5, 10) if size * magnitude * _BINS >= high - low)
    edges = np.arange(math.floor(low / step / 2) * 2, math.ceil(high / step / 2) * 2 + 1) * step
    counts = np.histogram(known.clip(edges[0], edges[-1]), edges)[0]
    return Histogram(title, unit, edges.tolist(), counts.tolist(), float(known[len(known) // 2]))
