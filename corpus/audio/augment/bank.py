"""The user's noise recordings and impulse responses, known by content so that no file name is published."""

from functools import lru_cache

import numpy as np

from corpus.audio.decode import Decoder
from corpus.audio.samples import Samples, fit_length, resample
from schemas.errors import AswatError, Unusable
from schemas.processing import Bank

LONGEST_SECONDS = 600  # the rest of a longer file is not used


def draw_from(bank: Bank, rng: np.random.Generator) -> str:
    return bank[rng.integers(len(bank))][0]


@lru_cache(maxsize=12)
def load(bank: Bank, file_id: str, sample_rate: int) -> Samples:
    """A file's first channel. A bad file would spoil many clips, so it stops the build."""
    path = dict(bank)[file_id]
    try:
        with Decoder(path) as decoder:
            rate = decoder.header.sample_rate
            blocks = [np.zeros(0, np.float32)]
            for block in decoder.blocks():
                blocks.append(block[0])
                if sum(map(len, blocks)) >= LONGEST_SECONDS * rate:
                    break
    except Unusable as error:
        raise AswatError(f"{path} can't be used for augmentation: {error}") from error
    sound = np.concatenate(blocks)
    if not sound.any():
        raise AswatError(f"{path} can't be used for augmentation: it is silent")
    return fit_length(resample(sound, rate, sample_rate), max(1, len(sound) * sample_rate // rate))
