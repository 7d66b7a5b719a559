"""A release's features on disk: a file per shard, read a clip at a time so that memory stays flat."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from corpus.audio.flac import decode_flac
from corpus.features.extract import VERSION, extract
from corpus.files import replacing
from corpus.release.reader import Release
from schemas.experiment_features import Features
from schemas.manifest import Shard

STORED = np.dtype("<f2")
OFFSET = np.dtype("<i8")


def cache_folder(release: Release) -> Path:
    """With the corpus's private files, where `forget` reaches; for a release from elsewhere, the user's cache."""
    private = release.folder.parent / "private"
    if private.is_dir() and os.access(private, os.W_OK):
        return private / "features"
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "aswat" / "features"


def shard_flacs(release: Release, shard: Shard) -> Iterator[bytes]:
    return (row["audio"]["bytes"] for row in release.rows(shard, ["audio"]))


class ShardFeatures:
    """The file holds every clip's frames, then the frame at which each clip starts and the last one ends.

    It is named after the shard's content, so releases that share a shard share its features.
    """

    def __init__(self, release: Release, shard: Shard, settings: Features) -> None:
        key = hashlib.sha256(f"{VERSION} {settings.model_dump_json()}".encode()).hexdigest()[:16]
        self._path = cache_folder(release) / key / f"{shard.sha256[:32]}.frames"
        self._width = settings.width
        if not self._path.exists():
            self._write(release, shard, settings)
        table = self._path.stat().st_size - (shard.rows + 1) * OFFSET.itemsize
        self._starts = np.fromfile(self._path, OFFSET, offset=table)

    def __getitem__(self, row: int) -> np.ndarray:
        start, end = self._starts[row : row + 2] * self._width * STORED.itemsize
        with self._path.open("rb") as file:
            file.seek(start)
            return np.frombuffer(file.read(end - start), STORED).reshape(-1, self._width).astype(np.float32)

    def _write(self, release: Release, shard: Shard, settings: Features) -> None:
        starts = [0]
        with replacing(self._path) as scratch, scratch.open("wb") as file:
            for flac in shard_flacs(release, shard):
                frames = extract(*decode_flac(flac), settings)
                file.write(frames.astype(STORED).tobytes())
                starts.append(starts[-1] + len(frames))
            file.write(np.array(starts, OFFSET).tobytes())
