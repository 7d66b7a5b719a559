"""Augmented copies of a clip. A transform is one file here, one line below, and its setting in the recipe."""

import hashlib
import json
from collections.abc import Iterator

import numpy as np

from corpus.audio.augment.gaussian_noise import GaussianNoise
from corpus.audio.augment.pitch_shift import PitchShift
from corpus.audio.augment.recorded_noise import RecordedNoise
from corpus.audio.augment.room import Room
from corpus.audio.augment.simulated_electrolarynx import Electrolarynx
from corpus.audio.augment.speed import Speed
from corpus.audio.augment.telephone import Telephone
from corpus.audio.augment.time_stretch import TimeStretch
from corpus.audio.augment.transform import Transform
from corpus.audio.samples import Samples
from schemas.processing import Augmentation


def transforms(augmentation: Augmentation) -> list[Transform]:
    """One transform for each copy that the settings ask for."""
    settings, noises, rooms, _ = augmentation
    return [
        *(TimeStretch(rate, settings.stretcher) for rate in settings.time_stretch),
        *(PitchShift(semitones, settings.stretcher) for semitones in settings.pitch_shift),
        *(Speed(rate) for rate in settings.speed),
        *([GaussianNoise(*settings.noise_amplitude)] if settings.noise_amplitude else []),
        *([RecordedNoise(noises, *settings.noise.snr_db)] if settings.noise else []),
        *([Room(rooms)] if settings.rooms else []),
        *([Telephone()] if settings.telephone else []),
        *([Electrolarynx()] if settings.electrolarynx else []),
    ]


def copies(
    samples: Samples, sample_rate: int, clip_id: str, augmentation: Augmentation
) -> Iterator[tuple[str, str, Samples]]:
    """Each copy's id, its `augmentation` column and its sound. Draws depend on the seed, the clip and nothing else."""
    for transform in transforms(augmentation):
        copy_id = f"{clip_id}-{transform.variant}"
        entropy = hashlib.sha256(f"{augmentation.seed}/{copy_id}".encode()).digest()[:16]
        drawn = transform.draw(np.random.default_rng(int.from_bytes(entropy)))
        yield copy_id, json.dumps({"transform": transform.name, **drawn}), transform.apply(samples, sample_rate, drawn)
