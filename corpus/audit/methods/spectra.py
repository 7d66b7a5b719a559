"""The mel spectrum that the checks of labels and of duplicates share."""

import numpy as np

from corpus.audio.samples import Samples
from corpus.features.banks import mel_bank
from corpus.features.spectrum import framed, power_spectra, taper
from schemas.experiment_features import Features

_SETTINGS = Features(window_ms=32, hop_ms=8, bands=64, low_hz=100, high_hz=7600)
HOP = _SETTINGS.hop_samples
TELEPHONE_BANDS = 46  # those under 3.6 kHz, which every codec keeps
_TAPER = taper("hann", _SETTINGS.window_samples)
_FRAMES_AT_ONCE = 4096


def windowed(samples: Samples, hop: int) -> Samples:
    return framed(samples, len(_TAPER), hop) * _TAPER


def mel_power(samples: Samples) -> Samples:
    frames, bank = framed(samples, len(_TAPER), HOP), mel_bank(_SETTINGS).T
    blocks = (frames[first : first + _FRAMES_AT_ONCE] for first in range(0, len(frames), _FRAMES_AT_ONCE))
    return np.concatenate([power_spectra(block * _TAPER, len(_TAPER)) @ bank for block in blocks]) + np.float32(1e-10)
