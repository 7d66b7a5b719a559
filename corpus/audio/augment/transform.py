"""What every augmentation is."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

import numpy as np

from corpus.audio.samples import Samples

Drawn = dict[str, Any]  # published with the copy, so it holds no file names


class Transform(ABC):
    name: ClassVar[str]

    @property
    def variant(self) -> str:
        """Tells this copy from the clip's others, and ends its id."""
        return self.name

    def draw(self, rng: np.random.Generator) -> Drawn:
        """All that `apply` needs in order to make the same copy again."""
        return {}

    @abstractmethod
    def apply(self, samples: Samples, sample_rate: int, drawn: Drawn) -> Samples: ...
