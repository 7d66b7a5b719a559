"""The four kinds of spectral feature, each from tapered frames."""

import numpy as np
import scipy.fft

from corpus.features import banks, lpc
from corpus.features.spectrum import power_spectra
from schemas.experiment_features import Features

SILENCE = 1e-8  # about the power that 16-bit rounding leaves in one bin


def log_mel(frames: np.ndarray, settings: Features) -> np.ndarray:
    if settings.lpc_order:
        power = lpc.envelopes(frames, settings.lpc_order, settings.fft_samples)
    else:
        power = power_spectra(frames, settings.fft_samples)
    return np.log(power @ banks.mel_bank(settings).T + SILENCE)


def mfcc(frames: np.ndarray, settings: Features) -> np.ndarray:
    return _liftered(scipy.fft.dct(log_mel(frames, settings), norm="ortho"), settings)


def gfcc(frames: np.ndarray, settings: Features) -> np.ndarray:
    loudness = np.cbrt(power_spectra(frames, settings.fft_samples) @ banks.gammatone_bank(settings).T)
    return _liftered(scipy.fft.dct(loudness, norm="ortho"), settings)


def plp(frames: np.ndarray, settings: Features) -> np.ndarray:
    loudness = np.cbrt(power_spectra(frames, settings.fft_samples) @ banks.plp_bank(settings).T + SILENCE)
    loudness[:, 0], loudness[:, -1] = loudness[:, 1], loudness[:, -2]  # the outer bands reach past the spectrum
    autocorrelation = scipy.fft.irfft(loudness)[:, : (settings.lpc_order or 12) + 1]
    return _liftered(lpc.cepstra(*lpc.levinson(autocorrelation), settings.coefficients), settings)


def _liftered(cepstra: np.ndarray, settings: Features) -> np.ndarray:
    kept = cepstra[:, : settings.coefficients]
    if not settings.lifter:
        return kept
    return kept * (1 + settings.lifter / 2 * np.sin(np.pi * np.arange(settings.coefficients) / settings.lifter))


KINDS = {"log_mel": log_mel, "mfcc": mfcc, "plp": plp, "gfcc": gfcc}
