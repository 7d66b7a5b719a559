"""Putting a release together from finished shards."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

import pyarrow.parquet as pq

from corpus.files import flush_to_disk, write_whole
from corpus.release.card import render_card
from corpus.release.reader import Release
from corpus.release.shards import joint_fingerprint
from schemas.manifest import Description, Manifest, Shard, SplitSummary
from schemas.recipe import SPLITS
from schemas.tables import check_schema, release_schema


def stage(staged: Path, manifest: Manifest, files: Mapping[Shard, Path]) -> Manifest:
    """Write a whole release at `staged`. The manifest's shards and splits are filled in from `files`."""
    shards = sorted(files, key=lambda shard: (SPLITS.index(shard.split), shard.augmented, shard.path))
    (staged / "data").mkdir(parents=True)
    schema = release_schema(manifest)
    for shard in shards:
        check_schema(pq.read_schema(files[shard]), schema, shard.path)
        _share(files[shard], staged / shard.path)
    flush_to_disk(staged / "data")

    splits = {}
    for split in dict.fromkeys(shard.split for shard in shards):
        originals = [shard for shard in shards if shard.split == split and not shard.augmented]
        copies = [shard for shard in shards if shard.split == split and shard.augmented]
        speakers = {speaker for shard in originals for speaker in _speakers(files[shard])} - {None}
        splits[split] = SplitSummary(
            fingerprint=joint_fingerprint(originals + copies),
            clips=sum(shard.rows for shard in originals),
            seconds=_seconds(originals, manifest.sample_rate),
            copies=sum(shard.rows for shard in copies),
            copy_seconds=_seconds(copies, manifest.sample_rate),
            speakers=len(speakers),
        )
    manifest = manifest.model_copy(update={"shards": shards, "splits": splits})
    write_whole(staged / "README.md", render_card(Release(staged, manifest)).encode())
    write_whole(staged / "manifest.json", manifest.model_dump_json(indent=1).encode())
    flush_to_disk(staged)
    return manifest


def is_same_release(last: Manifest, description: Description, shards: list[Shard]) -> bool:
    """Whether these shards and this description would only repeat the last release."""
    return all(getattr(last, key) == value for key, value in description) and all(
        joint_fingerprint(shard for shard in shards if shard.split == split)
        == joint_fingerprint(shard for shard in last.shards if shard.split == split)
        for split in SPLITS
    )


def _seconds(shards: list[Shard], sample_rate: int) -> float:
    """Added up in whole samples, so that the total does not depend on how the rows are sharded."""
    return sum(round(shard.seconds * sample_rate) for shard in shards) / sample_rate


def _speakers(path: Path) -> list[str | None]:
    with pq.ParquetFile(path) as file:
        return file.read(columns=["speaker_id"], use_threads=False)["speaker_id"].to_pylist()


def _share(source: Path, target: Path) -> None:
    try:
        os.link(source, target)
    except OSError:  # the file system has no hard links
        shutil.copy2(source, target)
        flush_to_disk(target)
