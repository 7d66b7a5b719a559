"""Slower or faster speech at the same pitch."""

from dataclasses import dataclass
from typing import Self

from corpus.audio.augment.stretchers import STRETCHERS
from corpus.audio.augment.transform import Drawn, Transform
from corpus.audio.samples import Samples
from schemas.processing import Augmentation


@dataclass(frozen=True)
class TimeStretch(Transform):
    rate: float  # above 1 is faster
    method: str = "wsola"
    name = "time_stretch"
    setting = "time_stretch"

    @classmethod
    def asked_for(cls, value: tuple[float, ...], augmentation: Augmentation) -> list[Self]:
        return [cls(rate, augmentation.settings.stretcher) for rate in value]

    @property
    def variant(self) -> str:
        return f"stretch{self.rate:g}"

    def draw(self, seed: int) -> Drawn:
        return {"rate": self.rate, "method": self.method}

    def apply(self, samples: Samples, sample_rate: int, drawn: Drawn) -> Samples:
        return STRETCHERS[self.method](samples, sample_rate, max(1, round(len(samples) / self.rate)))
