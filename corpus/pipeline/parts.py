"""A part: the clips that one batch rendered, before they have their metadata and their place in a shard."""

import hashlib
import uuid
from collections.abc import Iterable
from pathlib import Path

import msgspec
import pyarrow as pa

from corpus.audio.encoded import SoundRow
from corpus.audio.flac import stream_info
from corpus.files import flush_to_disk
from corpus.pipeline.sound_index import Sound
from corpus.release.shards import GROUP_BYTES, GROUP_ROWS, open_writer
from schemas.tables import SOUND


class PartWriter:
    def __init__(self, folder: Path) -> None:
        self.path = folder / f"part-{uuid.uuid4().hex}.parquet"
        self.sounds: list[Sound] = []
        self._writer = open_writer(self.path, SOUND)
        self._held: list[SoundRow] = []
        self._held_bytes = self._rows = 0

    def add(self, key: str, rows: Iterable[SoundRow]) -> None:
        first, size, digest = self._rows, 0, hashlib.sha256()
        for row in rows:
            flac = row.audio["bytes"]
            digest.update(msgspec.msgpack.encode(row._replace(audio={**row.audio, "bytes": stream_info(flac)})))
            size += len(flac)
            self._rows += 1
            self._held.append(row)
            self._held_bytes += len(flac)
            if len(self._held) >= GROUP_ROWS or self._held_bytes >= GROUP_BYTES:
                self._flush()
        self.sounds.append(Sound(key, digest.hexdigest()[:32], first, self._rows - first, size))

    def close(self) -> None:
        self._flush()
        self._writer.close()
        flush_to_disk(self.path)

    def _flush(self) -> None:
        if self._held:
            self._writer.write_table(pa.table(list(zip(*self._held, strict=True)), schema=SOUND))
        self._held, self._held_bytes = [], 0
