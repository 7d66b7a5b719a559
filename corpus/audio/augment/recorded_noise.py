"""A stretch of a noise recording, mixed in at a drawn SNR."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from corpus.audio.augment.bank import draw_from, load
from corpus.audio.augment.transform import Drawn, Transform
from corpus.audio.samples import Samples, power
from schemas import processing
from schemas.processing import Augmentation, Bank


@dataclass(frozen=True)
class RecordedNoise(Transform):
    bank: Bank
    min_snr_db: float  # the clip's power over the noise's, both over the whole clip
    max_snr_db: float
    name = "recorded_noise"
    setting = "noise"

    @classmethod
    def asked_for(cls, value: processing.RecordedNoise, augmentation: Augmentation) -> list[Self]:
        return [cls(augmentation.noises, *value.snr_db)]

    def draw(self, seed: int) -> Drawn:
        rng = np.random.default_rng(seed)
        snr_db = round(rng.uniform(self.min_snr_db, self.max_snr_db), 2)
        return {"noise_id": draw_from(self.bank, rng), "position": round(rng.random(), 6), "snr_db": snr_db}

    def apply(self, samples: Samples, sample_rate: int, drawn: Drawn) -> Samples:
        recording = load(self.bank, drawn["noise_id"], sample_rate)
        positions = np.arange(len(samples))
        noise = recording.take(int(drawn["position"] * len(recording)) + positions, mode="wrap")
        if not noise.any():  # the draw fell in a gap of digital silence
            noise = recording.take(np.flatnonzero(recording)[0] + positions, mode="wrap")
        gain = np.sqrt(power(samples) / power(noise) / 10 ** (drawn["snr_db"] / 10))
        return samples + noise * np.float32(gain)
