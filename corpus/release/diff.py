"""What changed from one version to another."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from corpus.release.folder import CorpusFolder
from corpus.release.reader import Release, open_release
from corpus.release.shards import joint_fingerprint
from schemas.manifest import Description


class Change(BaseModel):
    clips: int  # originals only
    hours: float
    speakers: list[str]


class Diff(BaseModel):
    old: int
    new: int
    added: Change
    removed: Change
    changed: Change  # its speakers are in both versions, and have clips that were added, removed or changed
    columns: dict[str, int]  # how many clips changed in each
    copies: tuple[int, int]
    copies_changed: bool  # as an upgrade of the augmentations may do to every copy, and to nothing else
    settings: dict[str, tuple[Any, Any]]


def diff(path: str | Path, old: str, new: str) -> Diff:
    folder = CorpusFolder.existing(path)
    first, second = (open_release(folder.release(folder.version_named(name))) for name in (old, new))
    before, after = _unshared_rows(first, second), _unshared_rows(second, first)
    differing = {
        clip: [column for column in {**before[clip], **row} if before[clip].get(column) != row.get(column)]
        for clip, row in after.items()
        if clip in before
    }
    added = [row for clip, row in after.items() if clip not in before]
    removed = [row for clip, row in before.items() if clip not in after]
    changed = [clip for clip, columns in differing.items() if columns]
    were, are = _speakers(first), _speakers(second)
    touched = {row["speaker_id"] for row in (*added, *removed, *(side[c] for c in changed for side in (before, after)))}
    settings: defaultdict[str, list[Any]] = defaultdict(lambda: [None, None])
    for side, release in enumerate((first, second)):
        described = release.manifest.model_dump(include=set(Description.model_fields) - {"sample_rate", "settings"})
        for key, value in _flattened(described | release.manifest.settings):
            settings[key][side] = value
    return Diff(
        old=first.manifest.version,
        new=second.manifest.version,
        added=_change(added, are - were),
        removed=_change(removed, were - are),
        changed=_change([after[clip] for clip in changed], touched & were & are),
        columns=dict(Counter(column for columns in differing.values() for column in columns).most_common()),
        copies=(_copies(first), _copies(second)),
        copies_changed=_copies_fingerprint(first) != _copies_fingerprint(second),
        settings={key: (was, now) for key, (was, now) in settings.items() if was != now},
    )


def _unshared_rows(release: Release, other: Release) -> dict[str, dict[str, Any]]:
    """The originals in shards that the other version lacks, with a digest in place of the audio."""
    shared = set(other.manifest.shards)
    return {
        row["id"]: row | {"split": shard.split, "audio": hashlib.sha256(row["audio"]["bytes"]).digest()}
        for shard in release.shards(augmented=False)
        if shard not in shared
        for row in release.rows(shard)
    }


def _speakers(release: Release) -> set[str]:
    rows = (row for shard in release.shards(augmented=False) for row in release.rows(shard, ["speaker_id"]))
    return {row["speaker_id"] for row in rows if row["speaker_id"]}


def _copies(release: Release) -> int:
    return sum(split.copies for split in release.manifest.splits.values())


def _copies_fingerprint(release: Release) -> str:
    return joint_fingerprint(shard for shard in release.manifest.shards if shard.augmented)


def _change(rows: list[dict[str, Any]], speakers: set[str]) -> Change:
    return Change(clips=len(rows), hours=sum(row["duration"] for row in rows) / 3600, speakers=sorted(speakers))


def _flattened(settings: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
