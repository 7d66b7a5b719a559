"""The band that a telephone line passes."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from corpus.audio.augment.transform import Drawn, Transform
from corpus.audio.samples import Samples

BAND_HZ = (300, 3400)


class Telephone(Transform):
    name = "telephone"
    setting = "telephone"

    def draw(self, seed: int) -> Drawn:
        return {"band_hz": BAND_HZ}

    def apply(self, samples: Samples, sample_rate: int, drawn: Drawn) -> Samples:
        from scipy.signal import sosfilt

        return sosfilt(_band_pass(sample_rate), samples).astype(np.float32)


@cache
def _band_pass(sample_rate: int) -> NDArray[np.float64]:
    from scipy.signal import ellip

    return ellip(6, 0.5, 60, BAND_HZ, "bandpass", output="sos", fs=sample_rate)
