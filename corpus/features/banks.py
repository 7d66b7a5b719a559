"""Banks of filters over a power spectrum, each as a matrix with a row per band."""

from functools import cache

import numpy as np

from schemas.experiment_features import Features


def _bin_hz(settings: Features) -> np.ndarray:
    return np.fft.rfftfreq(settings.fft_samples, 1 / settings.sample_rate)


def mel_edges_hz(settings: Features) -> np.ndarray:
    """The bands' centres, evenly spaced on HTK's mel scale, with the outer edge at each end."""
    return np.geomspace(700 + settings.low_hz, 700 + settings.top_hz, settings.bands + 2) - 700


@cache
def mel_bank(settings: Features) -> np.ndarray:
    """Triangles of height 1."""
    edges = mel_edges_hz(settings)[:, None]
    hz = _bin_hz(settings)
    rising = (hz - edges[:-2]) / (edges[1:-1] - edges[:-2])
    falling = (edges[2:] - hz) / (edges[2:] - edges[1:-1])
    return np.minimum(rising, falling).clip(0).astype(np.float32)


def gammatone_centres_hz(settings: Features) -> np.ndarray:
    """Evenly spaced on Glasberg and Moore's scale of equivalent rectangular bandwidths."""
    corner = 1000 / 4.37
    return np.geomspace(corner + settings.low_hz, corner + settings.top_hz, settings.bands, endpoint=False) - corner


@cache
def gammatone_bank(settings: Features) -> np.ndarray:
    """The power responses of fourth-order gammatone filters."""
    centres = gammatone_centres_hz(settings)[:, None]
    bandwidths = 1.019 * 24.7 * (1 + 4.37 * centres / 1000)
    return ((1 + ((_bin_hz(settings) - centres) / bandwidths) ** 2) ** -4).astype(np.float32)


@cache
def plp_bank(settings: Features) -> np.ndarray:
    """Hermansky's critical-band masking curves on the Bark scale, weighted for equal loudness."""
    low, top = 6 * np.arcsinh(np.array([settings.low_hz, settings.top_hz]) / 600)
    centres = np.linspace(low, top, settings.bands)[:, None]
    above = 6 * np.arcsinh(_bin_hz(settings) / 600) - centres
    masking = 10 ** np.minimum(0, np.minimum(above + 0.5, -2.5 * (above - 0.5)))
    squared = (2 * np.pi * 600 * np.sinh(centres / 6)) ** 2
    loudness = (squared + 56.8e6) * squared**2 / ((squared + 6.3e6) ** 2 * (squared + 0.38e9))
    return (masking * loudness).astype(np.float32)
