"""Noise reduction. Each method is given a clip, and the pauses near it as its sample of the noise."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from numba import njit
from numpy.typing import NDArray

from corpus.audio.samples import Samples, framed

_OVERLAP = 4
_FRAMES_AT_ONCE = 2048  # bounds the memory of a very long clip
# How much of a frame's SNR is predicted from the frame before; less is noisier, more smears onsets.
_MEMORY = np.float32(0.9)
_FLOOR = np.float32(0.15)  # the lowest gain


def wiener(samples: Samples, pauses: Sequence[Samples], sample_rate: int) -> Samples:
    """A Wiener filter with Ephraim and Malah's decision-directed estimate of each bin's SNR."""
    window = _window(sample_rate)
    size, hop = len(window), len(window) // _OVERLAP
    noise = _noise_spectrum(pauses, window)
    padded = np.concatenate([np.zeros(size, np.float32), samples, np.zeros(size + hop, np.float32)])
    frames = framed(padded, size, hop)
    output = np.zeros_like(padded)
    last_snr = np.zeros_like(noise)
    for first in range(0, len(frames), _FRAMES_AT_ONCE):
        spectra = _spectra(frames[first : first + _FRAMES_AT_ONCE], window)
        _attenuate(spectra.view(np.float32), noise, last_snr)
        _overlap_add(np.asarray(np.fft.irfft(spectra, norm="ortho"), np.float32), window, output[first * hop :], hop)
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


def _spectra(frames: Samples, window: Samples) -> NDArray[np.complex64]:
    """With its default `norm`, NumPy transforms in double precision."""
    return np.asarray(np.fft.rfft(frames * window, norm="ortho"), np.complex64)


def _noise_spectrum(pauses: Sequence[Samples], window: Samples) -> Samples:
    size = len(window)
    # A pause that is shorter than the window is mirrored to fill it.
    filled = [pause if len(pause) >= size else np.pad(pause, (0, size - len(pause)), "symmetric") for pause in pauses]
    frames = np.concatenate([framed(pause, size, size // 2) for pause in filled])
    spectra = _spectra(frames[:: len(frames) // _FRAMES_AT_ONCE + 1], window)
    return (np.square(spectra.real) + np.square(spectra.imag)).mean(axis=0) + np.float32(1e-15)


@njit(cache=True, fastmath=True, error_model="numpy")
def _attenuate(spectra: Samples, noise: Samples, last_snr: Samples) -> None:
    """A row holds each band's real and imaginary part in turn."""
    zero, one = np.float32(0), np.float32(1)
    for frame in range(len(spectra)):
        parts = spectra[frame]
        for band in range(len(noise)):
            real, imaginary = parts[2 * band], parts[2 * band + 1]
            observed = (real * real + imaginary * imaginary) / noise[band]
            snr = _MEMORY * last_snr[band] + (one - _MEMORY) * max(observed - one, zero)
            gain = snr / (one + snr)
            last_snr[band] = gain * gain * observed
            parts[2 * band], parts[2 * band + 1] = real * max(gain, _FLOOR), imaginary * max(gain, _FLOOR)


@njit(cache=True, fastmath=True)
def _overlap_add(frames: Samples, window: Samples, output: Samples, hop: int) -> None:
    for frame in range(len(frames)):
        added, target = frames[frame], output[frame * hop :]
        for index in range(len(window)):
            target[index] += added[index] * window[index]
