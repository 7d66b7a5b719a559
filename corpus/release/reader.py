"""Reading a release, with no need of torch, torchcodec or FFmpeg."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError

from corpus.threads import decoding_threads, map_ahead
from schemas.errors import AswatError
from schemas.manifest import FORMAT_VERSION, Manifest, Shard

if TYPE_CHECKING:
    import pyarrow as pa

Row = dict[str, Any]


@dataclass(frozen=True)
class Release:
    folder: Path
    manifest: Manifest

    def shards(self, split: str | None = None, augmented: bool = True) -> list[Shard]:
        if split is not None and split not in self.manifest.splits:
            raise AswatError(f"{self.folder} has no {split} split; it has {', '.join(self.manifest.splits)}")
        return [s for s in self.manifest.shards if split in (None, s.split) and (augmented or not s.augmented)]

    def table(self, columns: Sequence[str], split: str | None = None, augmented: bool = False) -> "pa.Table":
        """These columns of every row, with a `split` column added. Meant for metadata: it is all in memory."""
        import pyarrow as pa
        import pyarrow.parquet as pq

        tables = []
        for shard in self.shards(split, augmented):
            table = pq.ParquetFile(self.folder / shard.path).read(columns=list(columns))
            tables.append(table.append_column("split", pa.repeat(shard.split, len(table))))
        return pa.concat_tables(tables)

    def rows(self, shard: Shard, columns: Sequence[str] | None = None) -> Iterator[Row]:
        """One shard's rows as stored (`audio` is FLAC bytes in a dict), a row group in memory at a time."""
        for group in self.groups(shard, columns):
            yield from group

    def groups(self, shard: Shard, columns: Sequence[str] | None = None) -> Iterator[list[Row]]:
        import pyarrow.parquet as pq

        with pq.ParquetFile(self.folder / shard.path) as file:
            for group in range(file.num_row_groups):
                yield file.read_row_group(group, columns=columns, use_threads=False).to_pylist()


def open_release(path: str | Path) -> Release:
    """Open a release, or the newest one in a corpus's folder."""
    folder = Path(path)
    if not (folder / "manifest.json").is_file():
        folder = folder / "latest"
    if not (folder / "manifest.json").is_file():
        raise AswatError(f"{path} holds no release; make one with `aswat build`")
    try:
        content = json.loads((folder / "manifest.json").read_bytes())
        if isinstance(content, dict) and content.get("format_version", 0) > FORMAT_VERSION:
            raise AswatError(f"{folder} was written by a newer Aswat; upgrade to read it")
        return Release(folder.resolve(), Manifest.model_validate(content))
    except (ValueError, TypeError, ValidationError) as error:
        raise AswatError(f"{folder / 'manifest.json'} is damaged: {error}") from error


def stream(
    path: str | Path, split: str | None = None, *, augmented: bool = True, columns: Sequence[str] | None = None
) -> Iterator[Row]:
    """Yield a release's rows, each with `audio` as a float32 array, its `sample_rate` and its `split`."""
    from corpus.audio.flac import decode_flac

    def decoded(rows: list[Row]) -> list[Row]:
        for row in rows:
            if "audio" in row:
                row["audio"], row["sample_rate"] = decode_flac(row["audio"]["bytes"])
        return rows

    release = open_release(path)
    groups = (
        [row | {"split": shard.split} for row in group]
        for shard in release.shards(split, augmented)
        for group in release.groups(shard, columns)
    )
    for rows in map_ahead(decoded, groups, decoding_threads()):
        yield from rows
