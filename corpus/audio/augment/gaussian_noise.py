"""White noise of a drawn amplitude."""

import random
from dataclasses import dataclass
from typing import Self

import numpy as np

from corpus.audio.augment.transform import Drawn, Transform
from corpus.audio.samples import Samples
from schemas.processing import Augmentation


@dataclass(frozen=True)
class GaussianNoise(Transform):
    min_amplitude: float  # a standard deviation, where full scale is 1
    max_amplitude: float
    name = "gaussian_noise"
    setting = "noise_amplitude"

    @classmethod
    def asked_for(cls, value: tuple[float, float], augmentation: Augmentation) -> list[Self]:
        return [cls(*value)]

    def draw(self, seed: int) -> Drawn:
        rng = random.Random(seed)  # quicker to start than NumPy's
        return {"amplitude": float(f"{rng.uniform(self.min_amplitude, self.max_amplitude):.4g}"), "seed": seed % 2**32}

    def apply(self, samples: Samples, sample_rate: int, drawn: Drawn) -> Samples:
        noise = np.random.default_rng(drawn["seed"]).standard_normal(len(samples), np.float32)
        return samples + noise * np.float32(drawn["amplitude"])
