"""The pack step: join rendered audio and metadata into shards. Audio is copied, never encoded again."""

import uuid
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq
from msgspec.structs import replace

from corpus.pipeline.batches import Batches
from corpus.pipeline.keys import key_of
from corpus.pipeline.shard_layout import lay_out
from corpus.pipeline.sound_index import Located, Sound, SoundIndex, in_sequence
from corpus.pipeline.worker import Watched
from corpus.release.shards import GROUP_BYTES, GROUP_ROWS, write_shard
from schemas.errors import AswatError
from schemas.manifest import Shard
from schemas.tables import SOUND


class Entry(NamedTuple):
    """One clip, or all its copies."""

    audio: Located
    metadata: dict[str, Any]


class Request(NamedTuple):
    split: str
    augmented: bool
    entries: dict[str, Entry]  # by digest


@dataclass(frozen=True)
class Pack:
    schema: pa.Schema
    folder: Path

    def __call__(self, requests: Watched[Request]) -> list[tuple[Shard, Path, list[Sound]]]:
        packed = []
        for request in requests:
            scratch = self.folder / f"{uuid.uuid4().hex}.tmp"
            groups = self._groups(list(request.entries.values()), requests)
            shard = write_shard(groups, self.schema, request.split, request.augmented, scratch)
            packed.append((shard, scratch.replace(self.folder / Path(shard.path).name), _sounds(request.entries)))
        return packed

    def _groups(self, entries: list[Entry], watch: Watched[Request]) -> Iterator[pa.Table]:
        described = pa.schema([field for field in self.schema if field.name not in SOUND.names])
        metadata = pa.Table.from_pylist([entry.metadata for entry in entries], described)
        sound_rows = _sound_rows(entry.audio for entry in entries)
        pieces: list[pa.RecordBatch] = []
        owners: list[int] = []
        size = 0
        for number, entry in enumerate(entries):
            pieces += next(sound_rows)
            owners += [number] * entry.audio.sound.rows
            size += entry.audio.sound.size
            if len(owners) >= GROUP_ROWS or size >= GROUP_BYTES or number == len(entries) - 1:
                watch.pulse()
                sound, rest = pa.Table.from_batches(pieces).combine_chunks(), metadata.take(owners)
                columns = [(sound if name in SOUND.names else rest)[name] for name in self.schema.names]
                yield pa.table(columns, schema=self.schema)
                pieces, owners, size = [], [], 0


def _sound_rows(sounds: Iterable[Located]) -> Iterator[list[pa.RecordBatch]]:
    """Clips are mostly asked for in the order in which they were written, from a few files at once."""

    @lru_cache(32)
    def opened(path: str) -> tuple[pq.ParquetFile, list[int]]:
        file = pq.ParquetFile(path, pre_buffer=False)
        return file, [0, *accumulate(file.metadata.row_group(n).num_rows for n in range(file.num_row_groups))]

    @lru_cache(12)
    def read(path: str, group: int) -> pa.RecordBatch:
        table = opened(path)[0].read_row_group(group, SOUND.names, use_threads=False)
        return table.select(SOUND.names).replace_schema_metadata().combine_chunks().to_batches()[0]

    for path, sound in sounds:
        row, end, starts = sound.first_row, sound.first_row + sound.rows, opened(path)[1]
        pieces = []
        while row < end:
            group = bisect_right(starts, row) - 1
            pieces.append(read(path, group).slice(row - starts[group], end - row))
            row += len(pieces[-1])
        yield pieces


def pack(
    entries: list[tuple[str, bool, Entry]], schema: pa.Schema, index: SoundIndex, batches: Batches
) -> dict[Shard, Path]:
    """The shards of a release whose entries, each with its split and whether it is copies, are these."""
    form = key_of(schema.serialize().to_pybytes())
    kinds: defaultdict[tuple[str, bool], dict[str, Entry]] = defaultdict(dict)
    for split, augmented, entry in entries:
        kinds[split, augmented][key_of(form, split, entry.audio.sound.digest, entry.metadata)] = entry

    usable = {tuple(sound.entry for sound in sounds): (shard, path) for shard, path, sounds in index.shards()}
    files, requests = {}, []
    for (split, augmented), wanted in kinds.items():
        released = [
            digests
            for digests, (shard, _) in usable.items()
            if shard in index.released and (shard.split, shard.augmented) == (split, augmented)
        ]
        for digests in lay_out({digest: entry.audio.sound.size for digest, entry in wanted.items()}, released):
            content = {digest: wanted[digest] for digest in digests}
            if found := usable.get(tuple(digests)):
                files[found[0]] = found[1]
                index.add(found[1], _sounds(content), found[0])  # the same rows may have come from newer code
            else:
                requests.append(Request(split, augmented, content))

    costs = [sum(entry.audio.sound.size for entry in request.entries.values()) for request in requests]
    for packed, faults in batches.run("pack", Pack(schema, index.waiting), requests, costs, 2**25, 2**26):
        if faults:
            raise AswatError(f"a shard could not be written: {faults[0][1]}. `aswat verify` checks the last release")
        for shard, path, sounds in packed:
            index.add(path, sounds, shard)
            files[shard] = path
    return files


def _sounds(entries: dict[str, Entry]) -> list[Sound]:
    return in_sequence([replace(entry.audio.sound, entry=digest) for digest, entry in entries.items()])
