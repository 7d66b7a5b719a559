"""Augmented copies of a clip. A transform is one file here, and its setting in `schemas.processing.Augment`."""

import hashlib
import importlib
import json
import pkgutil
from collections.abc import Iterator
from functools import lru_cache

from corpus.audio.augment.transform import Transform
from corpus.audio.samples import Samples
from schemas.processing import Augmentation


@lru_cache(maxsize=1)
def transforms(augmentation: Augmentation) -> list[Transform]:
    """One transform for each copy that the settings ask for."""
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    kinds = {kind.setting: kind for kind in Transform.__subclasses__()}
    asked = ((kinds[key], value) for key, value in augmentation.settings if value and key != "stretcher")
    return [transform for kind, value in asked for transform in kind.asked_for(value, augmentation)]


def copies(
    samples: Samples, sample_rate: int, clip_id: str, augmentation: Augmentation
) -> Iterator[tuple[str, str, Samples]]:
    """Each copy's id, its `augmentation` column and its sound. Draws depend on the seed, the clip and nothing else."""
    for transform in transforms(augmentation):
        copy_id = f"{clip_id}-{transform.variant}"
        drawn = transform.draw(int.from_bytes(hashlib.sha256(f"{augmentation.seed}/{copy_id}".encode()).digest()[:16]))
        yield copy_id, json.dumps({"transform": transform.name, **drawn}), transform.apply(samples, sample_rate, drawn)
