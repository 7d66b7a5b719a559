"""The mel spectrum that Whisper and the GE2E encoder were trained on. librosa has it, but takes seconds to load."""

from functools import cache

import numpy as np

from corpus.audio.samples import Samples, power

RATE = 16000
WINDOW, HOP = 400, 160


def at_level(samples: Samples, level: float) -> Samples:
    """Without an offset, and with this root mean square, so that no model hears how loud a clip was recorded."""
    samples = samples - samples.mean()
    return samples * np.float32(level / max(np.sqrt(power(samples)), 1e-6))


def mel_power(samples: Samples, bands: int) -> Samples:
    """A row for every 10 ms, the first centred on the first sample."""
    taper = np.hanning(WINDOW + 1)[:-1].astype(np.float32)
    frames = np.lib.stride_tricks.sliding_window_view(np.pad(samples, WINDOW // 2, "reflect"), WINDOW)[::HOP]
    spectra = np.fft.rfft(frames * taper)
    return (spectra.real**2 + spectra.imag**2).astype(np.float32, copy=False) @ _slaney_bank(bands)


@cache
def _slaney_bank(bands: int) -> Samples:
    """Triangles of equal area, on a scale that is linear up to 1 kHz (15 mels) and logarithmic from there."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2 / 1000) / step, bands + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp((mels - 15) * step))
    hz = np.fft.rfftfreq(WINDOW, 1 / RATE)[:, None]
    rising, falling = (hz - edges[:-2]) / np.diff(edges)[:-1], (edges[2:] - hz) / np.diff(edges)[1:]
    return (np.minimum(rising, falling).clip(0) * 2 / (edges[2:] - edges[:-2])).astype(np.float32)
