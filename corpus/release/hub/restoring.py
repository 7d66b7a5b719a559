"""Fetching a version that only the hub still has, without the forgotten, so that a purge can put it back."""

import shutil
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

import pyarrow as pa

from corpus.files import sha256_of
from corpus.release.hub.repository import Repository, Snapshot
from corpus.release.publish import stage
from corpus.release.shards import row_groups, write_shard
from corpus.speakers.register import is_forgotten
from schemas.errors import AswatError
from schemas.manifest import Manifest, Shard
from schemas.records import Speaker
from schemas.register import Register, Stretch
from schemas.tables import release_schema


class Restorer:
    def __init__(
        self, repository: Repository, register: Register, scopes: set[str], local: dict[str, Path], scratch: Path
    ) -> None:
        """`local` has the shards of the local versions, by checksum; `forget` has been through those."""
        self._repository, self._local, self._scratch = repository, local, scratch
        self._erasures = len(register.forgotten)
        self._is_forgotten_id = cache(partial(_is_forgotten_id, register, scopes))
        self._speech: dict[str, list[Stretch]] = {}
        for entry in register.forgotten:
            for stretch in entry.speech:
                self._speech.setdefault(stretch.recording_id, []).append(stretch)
        self._cleaned: dict[str, tuple[Shard, Path]] = {}  # versions share shards

    def restore(self, snapshot: Snapshot, manifest: Manifest, target: Path) -> None:
        cleaned = [self._clean(shard, manifest, snapshot.commit) for shard in manifest.shards]
        staged = self._scratch / target.name
        files = {shard: path for shard, path in cleaned if shard.rows}
        stage(staged, manifest.model_copy(update={"erasures": self._erasures}), files)
        shutil.rmtree(target, ignore_errors=True)
        target.parent.mkdir(parents=True, exist_ok=True)
        staged.rename(target)

    def _clean(self, shard: Shard, manifest: Manifest, commit: str) -> tuple[Shard, Path]:
        if shard.sha256 in self._local:
            return shard, self._local[shard.sha256]
        if shard.sha256 not in self._cleaned:
            fetched = self._repository.download(shard.path, commit)
            if sha256_of(fetched) != shard.sha256:
                raise AswatError(
                    f"{shard.path} of v{manifest.version} is damaged on the hub, and that version is pruned here;"
                    " delete its tag there to purge without it"
                )
            path = self._scratch / f"{shard.sha256}.parquet"
            kept = write_shard(self._others(fetched), release_schema(manifest), shard.split, shard.augmented, path)
            self._cleaned[shard.sha256] = (shard, fetched.replace(path)) if kept.rows == shard.rows else (kept, path)
            fetched.unlink(missing_ok=True)
        return self._cleaned[shard.sha256]

    def _others(self, path: Path) -> Iterator[pa.Table]:
        for group in row_groups(path):
            rows = group.select(["speaker_id", "recording_id", "start", "end"]).to_pylist()
            kept = group.filter([not self._is_forgotten(**row) for row in rows])
            if len(kept):
                yield kept

    def _is_forgotten(self, speaker_id: str | None, recording_id: str, start: float, end: float) -> bool:
        # A row does not say which channel it is from, so any channel of a forgotten stretch goes.
        clip = Stretch(recording_id, None, start, end)
        return self._is_forgotten_id(speaker_id) or any(map(clip.overlaps, self._speech.get(recording_id, ())))


def _is_forgotten_id(register: Register, scopes: set[str], published: str | None) -> bool:
    """A speaker is published as a pseudonym or, if the recipe asks, as NAME or SCOPE/NAME."""
    if published is None:
        return False
    names = [Speaker(scope, name) for scope in scopes for name in (published, published.removeprefix(f"{scope}/"))]
    pseudonyms = {entry.pseudonym for entry in register.forgotten}
    return published in pseudonyms or any(is_forgotten(register, name) for name in names)
