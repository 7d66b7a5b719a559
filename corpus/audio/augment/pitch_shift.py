"""A higher or lower voice at the same tempo."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Self

from corpus.audio.augment.playback import played_at
from corpus.audio.augment.stretchers import STRETCHERS
from corpus.audio.augment.transform import Drawn, Transform
from corpus.audio.samples import Samples
from schemas.processing import Augmentation

_TOLERANCE_CENTS = 2.5


@dataclass(frozen=True)
class PitchShift(Transform):
    semitones: float
    method: str = "wsola"
    name = "pitch_shift"
    setting = "pitch_shift"

    @classmethod
    def asked_for(cls, value: tuple[float, ...], augmentation: Augmentation) -> list[Self]:
        return [cls(semitones, augmentation.settings.stretcher) for semitones in value]

    @property
    def variant(self) -> str:
        return f"pitch{self.semitones:+g}"

    def draw(self, seed: int) -> Drawn:
        return {"semitones": self.semitones, "method": self.method}

    def apply(self, samples: Samples, sample_rate: int, drawn: Drawn) -> Samples:
        ratio = _simple_ratio(self.semitones)
        stretched = STRETCHERS[self.method](samples, sample_rate, math.ceil(len(samples) * ratio))
        return played_at(stretched, ratio, len(samples))


@cache
def _simple_ratio(semitones: float) -> Fraction:
    """A ratio of small whole numbers needs few filters, which then stay in the processor's cache."""
    exact = Fraction(2 ** (semitones / 12))
    near = (exact.limit_denominator(limit) for limit in (32, 128, 1024))
    return next(ratio for ratio in near if abs(1200 * math.log2(ratio / exact)) < _TOLERANCE_CENTS)
