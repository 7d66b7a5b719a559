"""A copy that imitates an electrolarynx at a drawn pitch."""

import numpy as np

from corpus.audio.augment.transform import Drawn, Transform
from corpus.audio.samples import Samples


class Electrolarynx(Transform):
    name = "simulated_electrolarynx"
    setting = "electrolarynx"

    def draw(self, seed: int) -> Drawn:
        rng = np.random.default_rng(seed)
        return {"pitch_hz": round(rng.uniform(70, 120), 1)}

    def apply(self, samples: Samples, sample_rate: int, drawn: Drawn) -> Samples:
        from corpus.audio.electrolarynx import electrolarynx

        return electrolarynx(samples, sample_rate, drawn["pitch_hz"])
