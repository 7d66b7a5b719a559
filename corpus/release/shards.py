"""Writing Parquet files of clips, and digests of their rows."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from corpus.files import flush_to_disk, sha256_of
from schemas.manifest import Shard
from schemas.tables import check_schema

# The Hub's viewer and streaming readers fetch a row group at a time.
GROUP_ROWS = 100
GROUP_BYTES = 16 * 2**20
_MODULUS = 2**128


def open_writer(path: Path, schema: pa.Schema) -> pq.ParquetWriter:
    # FLAC does not compress, never repeats and has no useful minimum.
    small = [name for name in schema.names if name != "audio"]
    return pq.ParquetWriter(
        path,
        schema,
        compression=dict.fromkeys(small, "snappy"),
        use_dictionary=small,
        write_statistics=small,
        write_page_index=True,
    )


def row_groups(path: Path) -> Iterator[pa.Table]:
    with pq.ParquetFile(path) as file:
        for group in range(file.num_row_groups):
            yield file.read_row_group(group, use_threads=False)


def write_shard(groups: Iterable[pa.Table], schema: pa.Schema, split: str, augmented: bool, scratch: Path) -> Shard:
    """Write to `scratch`. The caller moves the file to the returned path, which is named after its content."""
    rows, seconds, fingerprint = 0, 0.0, 0
    with open_writer(scratch, schema) as writer:
        for group in groups:
            check_schema(group.schema, schema, f"a shard of {split}")
            writer.write_table(group)
            rows += len(group)
            seconds += sum(group["duration"].to_pylist())
            fingerprint += sum(row_digests(group))
    flush_to_disk(scratch)
    scratch.chmod(scratch.stat().st_mode & 0o555)  # releases share this file, so an edit to one would spoil all
    sha256 = sha256_of(scratch)
    return Shard(
        path=f"{shard_prefix(split, augmented)}{sha256[:16]}.parquet",
        split=split,
        augmented=augmented,
        rows=rows,
        seconds=round(seconds, 6),
        bytes=scratch.stat().st_size,
        sha256=sha256,
        fingerprint=as_fingerprint(fingerprint),
    )


def shard_prefix(split: str, augmented: bool) -> str:
    return f"data/{split}-{'augmented' if augmented else 'original'}-"


def row_digests(group: pa.Table) -> Iterator[int]:
    for row in zip(*(column.to_pylist() for column in group.columns), strict=True):
        yield int.from_bytes(hashlib.sha256(msgspec.msgpack.encode(row)).digest()[:16])


def as_fingerprint(total: int) -> str:
    """A sum of digests depends neither on the order of the rows nor on how they are sharded."""
    return f"{total % _MODULUS:032x}"


def joint_fingerprint(shards: Iterable[Shard]) -> str:
    return as_fingerprint(sum(int(shard.fingerprint, 16) for shard in shards))
