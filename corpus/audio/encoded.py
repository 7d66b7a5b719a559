"""A finished clip and its copies, as the columns of a release that come from the sound."""

from collections.abc import Iterator
from typing import NamedTuple, TypedDict

from corpus.audio.augment import copies
from corpus.audio.flac_headers import unambiguous_flac
from corpus.audio.loudness import set_loudness
from corpus.audio.preprocess import Finished
from schemas.processing import Audio, Augmentation


class StoredAudio(TypedDict):
    bytes: bytes
    path: str


class SoundRow(NamedTuple):
    id: str
    parent_id: str | None
    audio: StoredAudio
    duration: float
    loudness_lufs: float
    denoised: bool
    augmentation: str | None


def encoded(row_id: str, clip: Finished, rate: int, parent: str | None = None, made_by: str | None = None) -> SoundRow:
    audio = StoredAudio(bytes=unambiguous_flac(clip.samples, rate), path=f"{row_id}.flac")
    seconds = len(clip.samples) / rate
    return SoundRow(row_id, parent, audio, seconds, round(clip.loudness_lufs, 2), clip.denoised, made_by)


def encoded_copies(
    clip_id: str, clip: Finished, amplify: bool, settings: Audio, augmentation: Augmentation
) -> Iterator[SoundRow]:
    rate = settings.sample_rate
    for copy_id, made_by, samples in copies(clip.samples, rate, clip_id, augmentation):
        levelled = set_loudness(samples, rate, settings.loudness_lufs, settings.peak_dbfs, amplify)
        yield encoded(copy_id, Finished(*levelled, clip.denoised), rate, clip_id, made_by)
