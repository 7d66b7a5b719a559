"""What every augmentation is."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, Self

from corpus.audio.samples import Samples
from schemas.processing import Augmentation

Drawn = dict[str, Any]  # published with the copy, so it holds no file names


class Transform(ABC):
    name: ClassVar[str]  # in the `augmentation` column
    setting: ClassVar[str]  # the key of the recipe's `augment` section that asks for it

    @classmethod
    def asked_for(cls, value: Any, augmentation: Augmentation) -> list[Self]:
        """One transform for each copy that this value of the setting asks for."""
        return [cls()]

    @property
    def variant(self) -> str:
        """Tells this copy from the clip's others, and ends its id."""
        return self.name

    def draw(self, seed: int) -> Drawn:
        """All that `apply` needs in order to make the same copy again."""
        return {}

    @abstractmethod
    def apply(self, samples: Samples, sample_rate: int, drawn: Drawn) -> Samples: ...
