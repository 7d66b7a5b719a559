"""The clip as heard in a room, from that room's impulse response."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from corpus.audio.augment.bank import draw_from, load
from corpus.audio.augment.transform import Drawn, Transform
from corpus.audio.samples import Samples
from schemas.processing import Augmentation, Bank


@dataclass(frozen=True)
class Room(Transform):
    bank: Bank
    name = "room"
    setting = "rooms"

    @classmethod
    def asked_for(cls, value: str, augmentation: Augmentation) -> list[Self]:
        return [cls(augmentation.rooms)]

    def draw(self, seed: int) -> Drawn:
        rng = np.random.default_rng(seed)
        return {"room_id": draw_from(self.bank, rng)}

    def apply(self, samples: Samples, sample_rate: int, drawn: Drawn) -> Samples:
        from scipy.signal import oaconvolve

        response = load(self.bank, drawn["room_id"], sample_rate)
        # Counting time from the direct sound keeps the words where they were.
        direct = int((np.abs(response) >= np.abs(response).max() / 2).argmax())
        heard = oaconvolve(samples, response[: direct + len(samples)])
        return heard[direct : direct + len(samples)].astype(np.float32)
