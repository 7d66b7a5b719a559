"""Noise reduction. Each method is given a clip, and the pauses near it as its sample of the noise."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from numba import njit
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from corpus.audio.samples import Samples

_OVERLAP = 4
_FRAMES_AT_ONCE = 2048  # bounds the memory of a very long clip
_MEMORY = 0.9  # how much of a frame's SNR is predicted from the frame before; less is noisier, more smears onsets
_FLOOR = 0.15  # the lowest gain


def wiener(samples: Samples, pauses: Sequence[Samples], sample_rate: int) -> Samples:
    """A Wiener filter with Ephraim and Malah's decision-directed estimate of each bin's SNR."""
    window = _window(sample_rate)
    size, hop = len(window), len(window) // _OVERLAP
    noise = _noise_spectrum(pauses, window)
    padded = np.concatenate([np.zeros(size, np.float32), samples, np.zeros(size + hop, np.float32)])
    frames = sliding_window_view(padded, size)[::hop]
    output = np.zeros_like(padded)
    last_snr = np.zeros_like(noise)
    for first in range(0, len(frames), _FRAMES_AT_ONCE):
        spectra = np.fft.rfft(frames[first : first + _FRAMES_AT_ONCE] * window)
        _attenuate(spectra, noise, last_snr, _MEMORY, _FLOOR)
        _overlap_add(np.fft.irfft(spectra), window, output[first * hop :], hop)
    return output[size : size + len(samples)] * np.float32(hop / np.square(window).sum())


def spectral_gate(samples: Samples, pauses: Sequence[Samples], sample_rate: int) -> Samples:
    """noisereduce's stationary gate. Its defaults, which estimate the noise from the speech too, damage clean sound."""
    from noisereduce import reduce_noise

    size = len(_window(sample_rate))
    noise = np.concatenate(pauses)
    noise = np.resize(noise, max(len(noise), 2 * size))
    gated = reduce_noise(samples, sample_rate, True, noise, prop_decrease=0.8, n_fft=size, padding=2 * size)
    return np.nan_to_num(gated).astype(np.float32)


DENOISERS: dict[str, Callable[[Samples, Sequence[Samples], int], Samples]] = {
    "wiener": wiener,
    "spectral_gate": spectral_gate,
}


@cache
def _window(sample_rate: int) -> Samples:
    """The root of a Hann window, about 32 ms long."""
    size = 2 ** round(np.log2(sample_rate * 0.032))
    return np.sin(np.pi * np.arange(size) / size).astype(np.float32)


def _noise_spectrum(pauses: Sequence[Samples], window: Samples) -> Samples:
    size = len(window)
    # A pause that is shorter than the window is mirrored to fill it.
    filled = [pause if len(pause) >= size else np.pad(pause, (0, size - len(pause)), "symmetric") for pause in pauses]
    frames = np.concatenate([sliding_window_view(pause, size)[:: size // 2] for pause in filled])
    spectra = np.fft.rfft(frames[:: len(frames) // _FRAMES_AT_ONCE + 1] * window)
    return (np.square(spectra.real) + np.square(spectra.imag)).mean(axis=0) + np.float32(1e-12)


@njit(cache=True, fastmath=True)
def _attenuate(spectra: NDArray[np.complex64], noise: Samples, last_snr: Samples, memory: float, floor: float) -> None:
    for frame in range(spectra.shape[0]):
        for band in range(spectra.shape[1]):
            value = spectra[frame, band]
            observed = (value.real**2 + value.imag**2) / noise[band]
            snr = memory * last_snr[band] + (1 - memory) * max(observed - 1, 0.0)
            gain = snr / (1 + snr)
            last_snr[band] = gain * gain * observed
            spectra[frame, band] = value * max(gain, floor)


@njit(cache=True, fastmath=True)
def _overlap_add(frames: Samples, window: Samples, output: Samples, hop: int) -> None:
    for frame in range(frames.shape[0]):
        for index in range(len(window)):
            output[frame * hop + index] += frames[frame, index] * window[index]
