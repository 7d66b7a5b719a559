"""Playback at another speed, which changes tempo and pitch together, as in Kaldi's recipes."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from corpus.audio.augment.playback import played_at
from corpus.audio.augment.transform import Drawn, Transform
from corpus.audio.samples import Samples
from schemas.processing import Augmentation


@dataclass(frozen=True)
class Speed(Transform):
    rate: float  # above 1 is faster and higher
    name = "speed"
    setting = "speed"

    @classmethod
    def asked_for(cls, value: tuple[float, ...], augmentation: Augmentation) -> list[Self]:
        return [cls(rate) for rate in value]

    @property
    def variant(self) -> str:
        return f"speed{self.rate:g}"

    def draw(self, seed: int) -> Drawn:
        return {"rate": self.rate}

    def apply(self, samples: Samples, sample_rate: int, drawn: Drawn) -> Samples:
        speed = Fraction(round(self.rate * 10_000), 10_000)
        return played_at(samples, speed, max(1, round(len(samples) / self.rate)))
