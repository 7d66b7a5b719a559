"""A clip's clipping, true bandwidth, share of speech and loudness at its edges."""

import math

from corpus.audio.samples import Span
from corpus.audio.scan import Scan
from corpus.audio.segment import runs
from schemas.cuts import Measures

_QUIETEST_EDGE_DB = -60.0


def measure(scan: Scan, span: Span, snr_db: float | None) -> Measures:
    own = scan.frames_of(span)
    clipped, bandwidth = scan.meter.clipped_share(span), scan.meter.bandwidth_hz(span)
    speaking = scan.speech[own] > 0.5
    if not speaking.any():
        return Measures(clipped, bandwidth, (), None, None)
    power = scan.power[own]
    spoken = max(float(power[speaking].mean()), 1e-20)
    noise = 0.0 if snr_db is None else spoken / (1 + 10 ** (snr_db / 10))

    def level(edge: list[float]) -> float:
        # The quieter of two frames, since a recorder's click fills only one; and well clear of the noise.
        above = min(edge) - 3 * noise
        return round(max(10 * math.log10(max(above / spoken, 1e-12)), _QUIETEST_EDGE_DB), 1)

    speech = tuple(
        (max(span[0], round((own.start + first) * scan.frame)), min(span[1], round((own.start + end) * scan.frame)))
        for first, end in runs(speaking).tolist()
    )
    return Measures(clipped, bandwidth, speech, level(power[:2].tolist()), level(power[-2:].tolist()))
