"""Playback at another speed, which changes tempo and pitch together, as in Kaldi's recipes."""

from dataclasses import dataclass
from typing import Self

from corpus.audio.augment.transform import Drawn, Transform
from corpus.audio.samples import Samples, fit_length, resample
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
        played = resample(samples, round(sample_rate * self.rate), sample_rate)
        return fit_length(played, max(1, round(len(samples) / self.rate)))
