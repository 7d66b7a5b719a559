"""An imitation of electrolarynx speech: a buzz of one pitch, shaped by the speaker's own vocal tract."""

import numpy as np
import scipy.fft

from corpus.features import lpc
from corpus.features.spectrum import framed, taper

LEAK_DB = -25  # the buzz that reaches the microphone straight from the device, relative to the speech
HOP_SECONDS = 0.008


def electrolarynx(samples: np.ndarray, sample_rate: int, pitch_hz: float) -> np.ndarray:
    """As long and as loud as `samples`. Every sound comes out voiced, and the buzz goes on through the pauses."""
    if not samples.any():
        return np.zeros(len(samples), np.float32)
    hop = round(HOP_SECONDS * sample_rate)
    length, size = 4 * hop, 8 * hop  # the second half holds the vocal tract's ringing
    window = taper("hann", length)
    polynomials, error = lpc.predictors(framed(samples, length, hop) * window, min(2 + sample_rate // 1000, 32))
    tract = np.sqrt(error)[:, None] / scipy.fft.rfft(polynomials, size)
    buzz = _pulses(len(samples), sample_rate, pitch_hz)
    pieces = scipy.fft.irfft(scipy.fft.rfft(framed(buzz, length, hop) * window, size) * tract, size)
    voice = np.zeros(len(pieces) * hop + size)
    for index, piece in enumerate(pieces):
        voice[index * hop : index * hop + size] += piece
    voice = voice[length // 2 : length // 2 + len(samples)]
    mixed = voice + buzz * _rms(voice) / _rms(buzz) * 10 ** (LEAK_DB / 20)
    return (mixed * _rms(samples) / _rms(mixed)).astype(np.float32)


def _pulses(count: int, sample_rate: int, pitch_hz: float) -> np.ndarray:
    """Every harmonic below half the sample rate at one strength, summed in closed form (Dirichlet's kernel)."""
    terms = 2 * int(sample_rate / 2 / pitch_hz - 0.5) + 1
    cycles = (np.arange(count) * pitch_hz / sample_rate + 0.5) % 1 - 0.5
    return terms * np.sinc(terms * cycles) / np.sinc(cycles) - 1


def _rms(samples: np.ndarray) -> float:
    return float(np.sqrt(np.mean(np.square(samples, dtype=np.float64))))
