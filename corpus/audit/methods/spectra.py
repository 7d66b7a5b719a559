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


def windowed(samples: Samples, hop: int = HOP) -> Samples:
    return framed(samples, len(_TAPER), hop) * _TAPER


def mel_power(samples: Samples) -> Samples:
    return power_spectra(windowed(samples), len(_TAPER)) @ mel_bank(_SETTINGS).T + np.float32(1e-10)
