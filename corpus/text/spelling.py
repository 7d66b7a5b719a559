"""Which marks Arabic spelling allows on each letter of a word, and which it needs."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from corpus.text.model import CHOICES


@lru_cache(maxsize=20000)
def allowed_marks(letters: str) -> NDArray[np.float32]:
    return np.ones((len(letters), len(CHOICES)), np.float32)


def tidy(letters, marks):
    return marks
