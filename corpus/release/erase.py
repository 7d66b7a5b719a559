"""Rewriting published versions without some clips. Nothing else ever alters a release."""

from collections.abc import Callable, Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from corpus.release.folder import CorpusFolder
from corpus.release.publish import stage
from corpus.release.reader import open_release
from corpus.release.shards import row_groups, write_shard
from schemas.errors import AswatError
from schemas.manifest import Shard
from schemas.tables import release_schema

# Told of each shard that is replaced: the old one, the new one and its file, and which rows were kept.
OnRewrite = Callable[[Shard, Shard, Path, list[bool]], None]


class Eraser:
    """Versions that shared a shard share its replacement too."""

    def __init__(self, folder: CorpusFolder, on_rewrite: OnRewrite) -> None:
        self._folder, self._on_rewrite = folder, on_rewrite
        self._owners: dict[str, list[str]] = {}
        self._rewritten: dict[tuple[str, tuple[bool, ...]], tuple[Shard, Path]] = {}

    def erase(self, version: int, clip_ids: set[str], erasures: int) -> None:
        """Take these clips and their copies out of a version."""
        release = open_release(self._folder.release(version))
        files = {}
        for shard in release.manifest.shards:
            path = release.folder / shard.path
            try:
                kept = [owner not in clip_ids for owner in self._owners_of(shard, path)]
                if all(kept):
                    files[shard] = path
                elif any(kept):
                    files.update([self._rewrite(shard, path, kept, release_schema(release.manifest))])
            except (pa.ArrowException, FileNotFoundError) as error:
                advice = "build a new version if it is the newest, prune it, and run `aswat forget` again"
                raise AswatError(f"{path} is damaged, so nobody can be erased from it; {advice}") from error
        staged = self._folder.work / f"v{version}"
        stage(staged, release.manifest.model_copy(update={"erasures": erasures}), files)
        self._folder.install(staged, version)

    def _owners_of(self, shard: Shard, path: Path) -> list[str]:
        """The original clip of each row."""
        if shard.sha256 not in self._owners:
            column = "parent_id" if shard.augmented else "id"
            with pq.ParquetFile(path) as file:
                self._owners[shard.sha256] = file.read([column])[column].to_pylist()
        return self._owners[shard.sha256]

    def _rewrite(self, shard: Shard, path: Path, kept: list[bool], schema: pa.Schema) -> tuple[Shard, Path]:
        def groups() -> Iterator[pa.Table]:
            first = 0
            for group in row_groups(path):
                if any(mask := kept[first : first + len(group)]):
                    yield group.filter(mask)
                first += len(group)

        key = (shard.sha256, tuple(kept))
        if key not in self._rewritten:
            scratch = self._folder.work / f"{len(self._rewritten)}.parquet"
            self._rewritten[key] = write_shard(groups(), schema, shard.split, shard.augmented, scratch), scratch
            self._on_rewrite(shard, *self._rewritten[key], kept)
        return self._rewritten[key]
