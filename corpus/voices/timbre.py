"""The average spectrum of a stretch of speech.

An encoder is trained to ignore the microphone and the distance from it, but in one recording these tell voices apart.
"""

import numpy as np
from scipy.fft import dct

from corpus.audio.samples import Samples
from corpus.pretrained.mel import WINDOW, mel_power

_BANDS, _CEPSTRA = 40, 30
_WEIGHT = 0.7  # beside an encoder's unit vector
_FAINTEST = 1 / 300  # of the loudest frame's power; fainter frames are the room's


class Timbres:
    """Collects those of one recording's clips."""

    def __init__(self) -> None:
        self._means: list[Samples] = []
        self._scatter, self._frames = np.eye(_CEPSTRA), 1

    def add(self, clip: Samples) -> None:
        spectra = mel_power(np.resize(clip - clip.mean(), max(len(clip), WINDOW)), _BANDS) + 1e-20
        power = spectra.sum(axis=1)
        spectra = spectra[power >= _FAINTEST * power.max()] / power.max()
        cepstra = dct(np.log(spectra + 1e-8), norm="ortho")[:, 1 : _CEPSTRA + 1]
        self._means.append(cepstra.mean(axis=0))
        centred = cepstra - self._means[-1]
        self._scatter += centred.T @ centred
        self._frames += len(cepstra)

    def vectors(self) -> Samples:
        """Scaled by how frames differ within a clip, so that what changes from word to word counts least."""
        whitening = np.linalg.cholesky(np.linalg.inv(self._scatter / self._frames))
        return (np.array(self._means) @ whitening / np.sqrt(_CEPSTRA)).astype(np.float32)


def with_timbre(encoded: Samples, timbres: Timbres) -> Samples:
    return np.hstack([encoded, _WEIGHT * timbres.vectors()])
