"""From samples to overlapping frames and their power spectra."""

import numpy as np
import scipy.fft

from corpus.audio.samples import framed as whole_frames
from schemas.experiment_features import Features


def framed(samples: np.ndarray, length: int, hop: int) -> np.ndarray:
    """A view of frames centred on every `hop`-th sample, so their number does not depend on their length."""
    padded = np.pad(samples, (length // 2, length - length // 2))
    return whole_frames(padded, length, hop)


def taper(name: str, length: int) -> np.ndarray:
    """A periodic Hann or Hamming window."""
    window = np.hanning(length + 1) if name == "hann" else np.hamming(length + 1)
    return window[:-1].astype(np.float32)


def emphasised(samples: np.ndarray, coefficient: float) -> np.ndarray:
    return np.concatenate([samples[:1], samples[1:] - coefficient * samples[:-1]])


def tapered_frames(samples: np.ndarray, settings: Features) -> np.ndarray:
    frames = framed(emphasised(samples, settings.preemphasis), settings.window_samples, settings.hop_samples)
    return frames * taper(settings.window, settings.window_samples)


def power_spectra(frames: np.ndarray, fft_size: int) -> np.ndarray:
    spectra = scipy.fft.rfft(frames, fft_size)
    return spectra.real**2 + spectra.imag**2
