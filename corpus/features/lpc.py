"""All-pole models of many frames at once."""

import numpy as np
import scipy.fft

from corpus.features.spectrum import power_spectra


def levinson(autocorrelation: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's prediction polynomial (1, a1, ... ap) and the power that it fails to predict."""
    lags = autocorrelation.astype(np.float64)
    polynomials = np.zeros_like(lags)
    polynomials[:, 0] = 1
    error = lags[:, 0] * (1 + 1e-6) + 1e-12  # a trace of white noise keeps silence and pure tones stable
    for order in range(1, lags.shape[1]):
        reflection = -(polynomials[:, :order] * lags[:, order:0:-1]).sum(1) / error
        polynomials[:, 1 : order + 1] += reflection[:, None] * polynomials[:, order - 1 :: -1]
        error = error * (1 - reflection**2)
    return polynomials, error


def predictors(frames: np.ndarray, order: int) -> tuple[np.ndarray, np.ndarray]:
    """`levinson` on tapered frames."""
    size = scipy.fft.next_fast_len(frames.shape[1] + order, real=True)
    return levinson(scipy.fft.irfft(power_spectra(frames.astype(np.float64), size), size)[:, : order + 1])


def envelopes(frames: np.ndarray, order: int, fft_size: int) -> np.ndarray:
    """The frames' power spectra without their harmonics."""
    polynomials, error = predictors(frames, order)
    return error[:, None] / power_spectra(polynomials, fft_size)


def cepstra(polynomials: np.ndarray, error: np.ndarray, count: int) -> np.ndarray:
    """The cepstra of all-pole models' power spectra."""
    padded = np.pad(polynomials, ((0, 0), (0, count)))
    result = np.empty((len(error), count))
    result[:, 0] = np.log(error)
    for n in range(1, count):
        result[:, n] = -padded[:, n] - (result[:, 1:n] * padded[:, n - 1 : 0 : -1]) @ np.arange(1, n) / n
    return result
