"""Checking releases against their manifests: checksums, schemas, and that nothing leaks between splits."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import pyarrow.parquet as pq

from corpus.files import sha256_of
from corpus.release.folder import CorpusFolder
from corpus.release.reader import Release, open_release
from corpus.release.shards import joint_fingerprint
from schemas.errors import AswatError
from schemas.manifest import Shard
from schemas.tables import check_schema, release_schema


def verify(path: str | Path) -> dict[str, list[str]]:
    """The problems of each version in a corpus's folder, or of the one release that `path` is."""
    folder = CorpusFolder(path)
    lone = (folder.root / "manifest.json").exists()
    checksums: dict[tuple[int, int], str] = {}
    problems = {}
    for release in [folder.root] if lone else map(folder.release, CorpusFolder.existing(path).versions()):
        try:
            problems[release.name] = list(_problems(open_release(release), checksums))
        except AswatError as error:
            problems[release.name] = [str(error)]
    return problems


def _problems(release: Release, checksums: dict[tuple[int, int], str]) -> Iterator[str]:
    manifest = release.manifest
    if not (release.folder / "README.md").is_file():
        yield "README.md is missing, and `datasets` can't load the release without it"
    listed = {release.folder / shard.path for shard in manifest.shards}
    for stray in sorted(set(release.folder.glob("data/*.parquet")) - listed):
        yield f"data/{stray.name} is not in the manifest, and may be loaded as rows"
    for name, split in manifest.splits.items():
        if joint_fingerprint(release.shards(name)) != split.fingerprint:
            yield f"the manifest's shards of {name} don't add up to its fingerprint"
    damage = [problem for shard in manifest.shards if (problem := _damage(release, shard, checksums))]
    yield from damage
    if manifest.shards and not damage:
        yield from _leaks(release)


def _damage(release: Release, shard: Shard, checksums: dict[tuple[int, int], str]) -> str | None:
    path = release.folder / shard.path
    if not path.is_file():
        return f"{shard.path} is missing"
    file_id = (path.stat().st_dev, path.stat().st_ino)  # a file that versions share is read once
    if file_id not in checksums:
        checksums[file_id] = sha256_of(path)
    if checksums[file_id] != shard.sha256:
        return f"{shard.path} does not match its checksum"
    with pq.ParquetFile(path) as file:
        try:
            check_schema(file.schema_arrow, release_schema(release.manifest), shard.path)
        except AswatError as error:
            return str(error)
        if file.metadata.num_rows != shard.rows:
            return f"{shard.path} has {file.metadata.num_rows} rows, not {shard.rows}"
    return None


def _leaks(release: Release) -> Iterator[str]:
    rows = release.table(["id", "parent_id", "recording_id", "speaker_id"], augmented=True).to_pydict()
    if len(set(rows["id"])) < len(rows["id"]):
        yield "some ids are on more than one row"
    apart = {"recording_id": "recording"} | (
        {"speaker_id": "speaker"} if release.manifest.split_by == "speaker" else {}
    )
    for column, noun in apart.items():
        splits = defaultdict(set)
        for value, split in zip(rows[column], rows["split"], strict=True):
            splits[value].add(split)
        for value, found in splits.items():
            if value and len(found) > 1:
                yield f"the {noun} {value} is in {' and '.join(sorted(found))}"
    in_train = {clip for clip, split in zip(rows["id"], rows["split"], strict=True) if split == "train"}
    copies = ((clip, parent) for clip, parent in zip(rows["id"], rows["parent_id"], strict=True) if parent)
    if strays := [clip for clip, parent in copies if clip not in in_train or parent not in in_train]:
        yield f"{len(strays)} augmented copies, such as {strays[0]}, are outside train or have no original there"
