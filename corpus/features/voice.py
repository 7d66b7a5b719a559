"""Pitch and formants, on the same frames as the spectral features."""

import numpy as np
import scipy.fft

from corpus.features import lpc
from corpus.features.spectrum import emphasised, framed, taper

LOWEST_HZ, HIGHEST_HZ = 60, 500
APERIODIC = 0.2  # YIN's threshold


def pitch(samples: np.ndarray, sample_rate: int, hop: int) -> np.ndarray:
    """By YIN: each frame's pitch in octaves above 100 Hz (0 where unvoiced), and its periodicity from 0 to 1."""
    shortest, longest = sample_rate // HIGHEST_HZ, sample_rate // LOWEST_HZ
    differences = _normalised_differences(framed(samples.astype(np.float64), 3 * longest, hop), longest + 2)
    before, at, after = (differences[:, shortest + shift : longest + 1 + shift] for shift in (-1, 0, 1))
    dips = (at < APERIODIC) & (at <= before) & (at < after)
    voiced = dips.any(1)
    chosen = np.arange(len(at)), np.where(voiced, dips.argmax(1), at.argmin(1))
    curvature = np.maximum(before[chosen] - 2 * at[chosen] + after[chosen], 1e-12)
    period = shortest + chosen[1] + ((before[chosen] - after[chosen]) / (2 * curvature)).clip(-1, 1)
    return np.stack([voiced * np.log2(sample_rate / period / 100), (1 - at[chosen]).clip(0, 1)], 1)


def _normalised_differences(frames: np.ndarray, lags: int) -> np.ndarray:
    """How unlike itself each frame is at each lag, relative to the shorter lags; 1 on silence."""
    span = frames.shape[1] - lags
    size = scipy.fft.next_fast_len(frames.shape[1], real=True)
    products = scipy.fft.irfft(scipy.fft.rfft(frames, size) * scipy.fft.rfft(frames[:, :span], size).conj(), size)
    running = np.pad(np.cumsum(frames**2, 1), ((0, 0), (1, 0)))
    energies = running[:, span : span + lags] - running[:, :lags]
    differences = (energies[:, :1] + energies - 2 * products[:, :lags]).clip(0)
    return (differences + 1e-9) / (np.cumsum(differences, 1) / np.arange(lags).clip(1) + 1e-9)


def formants(samples: np.ndarray, sample_rate: int, hop: int) -> np.ndarray:
    """Each frame's three lowest sharp resonances in kHz, from the poles of an all-pole model; 0 for any it lacks."""
    length, order = sample_rate // 40, min(2 + sample_rate // 1000, 48)
    polynomials, _ = lpc.predictors(framed(emphasised(samples, 0.97), length, hop) * taper("hamming", length), order)
    companions = np.tile(np.eye(order, k=-1), (len(polynomials), 1, 1))
    companions[:, 0] = -polynomials[:, 1:]
    poles = np.linalg.eigvals(companions)
    hz = np.angle(poles) * sample_rate / (2 * np.pi)
    sharp = np.abs(poles) > np.exp(-np.pi * 400 / sample_rate)  # under 400 Hz wide
    lowest = np.sort(np.where(sharp & (hz > 150) & (hz < sample_rate / 2 - 150), hz, np.inf), 1)[:, :3]
    return np.where(np.isfinite(lowest), lowest / 1000, 0)
