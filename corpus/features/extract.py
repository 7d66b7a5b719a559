"""One clip's features."""

import numpy as np
import soxr

from corpus.features import shaping, voice
from corpus.features.spectral import KINDS
from corpus.features.spectrum import tapered_frames
from schemas.experiment_features import Features

VERSION = 1  # of the arithmetic in this package; raising it empties the cache


def extract(samples: np.ndarray, sample_rate: int, settings: Features) -> np.ndarray:
    """Mono samples as a float32 array with a row per frame and `settings.width` columns."""
    if sample_rate != settings.sample_rate:
        samples = soxr.resample(samples, sample_rate, settings.sample_rate)
    if settings.kind == "waveform":
        return samples[:, None].astype(np.float32)
    tapered = tapered_frames(samples, settings)
    columns = [KINDS[settings.kind](tapered, settings)]
    for name, measure in (("pitch", voice.pitch), ("formants", voice.formants)):
        if name in settings.extras:
            columns.append(measure(samples, settings.sample_rate, settings.hop_samples))
    orders = [np.hstack(columns)]
    for _ in range(settings.deltas):
        orders.append(shaping.deltas(orders[-1]))
    frames = np.hstack(orders).astype(np.float32)
    if settings.over_time == "keep":
        return frames
    if settings.over_time == "mean":
        return frames.mean(0, keepdims=True)
    return shaping.aligned(frames, (tapered**2).sum(1), settings.over_time)
