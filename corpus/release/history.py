"""Listing a corpus's versions, and deleting old ones."""

from pathlib import Path

from corpus.release.folder import CorpusFolder
from corpus.release.reader import open_release
from schemas.errors import AswatError
from schemas.manifest import Manifest


def versions(path: str | Path) -> list[Manifest]:
    folder = CorpusFolder.existing(path)
    return [open_release(folder.release(version)).manifest for version in folder.versions()]


def prune(path: str | Path, keep: int, *, confirm: bool = False) -> list[int]:
    """The versions before the newest `keep`, which are deleted if `confirm`. Shards that later ones share stay."""
    if keep < 1:
        raise AswatError("the newest version can't be pruned: keep at least 1")
    folder = CorpusFolder.existing(path)
    with folder.locked():
        old = folder.versions()[:-keep]
        for version in old if confirm else ():
            folder.discard(version)
    return old
