"""A clip's clipping, true bandwidth, share of speech and loudness at its edges."""

import math

import numpy as np

from corpus.audio.samples import Span
from corpus.audio.scan import Scan
from corpus.audio.vad import FRAME_SECONDS
from schemas.cuts import Measures

_QUIETEST_EDGE_DB = -60.0


def measure(scan: Scan, span: Span, snr_db: float | None) -> Measures:
    own = scan.frames_of(span)
    clipped, bandwidth = scan.meter.clipped_share(span), scan.meter.bandwidth_hz(span)
    speaking = np.flatnonzero(scan.speech[own] > 0.5)
    if not len(speaking):
        return Measures(clipped, bandwidth, 0.0, span, None, None)
    power = scan.power[own]
    spoken = max(float(power[speaking].mean()), 1e-20)
    noise = 0.0 if snr_db is None else spoken / (1 + 10 ** (snr_db / 10))

    def level(edge: list[float]) -> float:
        # The quieter of two frames, since a recorder's click fills only one; and well clear of the noise.
        above = min(edge) - 3 * noise
        return round(max(10 * math.log10(max(above / spoken, 1e-12)), _QUIETEST_EDGE_DB), 1)

    first, last = own.start + int(speaking[0]), own.start + int(speaking[-1]) + 1
    speech = (max(span[0], round(first * scan.frame)), min(span[1], round(last * scan.frame)))
    seconds = min(len(speaking) * FRAME_SECONDS, (span[1] - span[0]) / scan.sample_rate)
    return Measures(clipped, bandwidth, seconds, speech, level(power[:2].tolist()), level(power[-2:].tolist()))
