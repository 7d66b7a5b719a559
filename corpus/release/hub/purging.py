"""Taking the forgotten out of a repository's history and out of its store of large files.

The hub can only squash a whole branch. So a purge takes every version down, squashes the branch to the oldest, and
deletes the shards that no version needs any more; an ordinary push then puts the others back.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from huggingface_hub.hf_api import LFSFileInfo

from corpus.files import sha256_of
from corpus.release.hub.commits import commit_release, damaged, title
from corpus.release.hub.repository import KIND, SHARD, Repository, Snapshot
from corpus.release.hub.retries import patiently
from corpus.release.reader import Release
from schemas.errors import AswatError
from schemas.manifest import Shard


@dataclass(frozen=True)
class Purge:
    """What the user is asked to confirm."""

    url: str
    speakers: list[str]  # pseudonyms
    versions: list[int]  # on the hub; each gets a new commit and its tag again
    pruned: list[int]  # those of them that must first be downloaded


def check_purgeable(repository: Repository, head: Snapshot, releases: list[Release], sent: set[str]) -> None:
    """Before anything is taken down, be sure that it can be put back, and that nobody else loses a file."""
    needed = {shard.sha256: (release, shard) for release in releases for shard in release.manifest.shards}
    for release, shard in needed.values():
        path = release.folder / shard.path
        if not path.is_file() or sha256_of(path) != shard.sha256:
            raise damaged(release, shard)
    ours = {shard.path for shard in head.manifest.shards} if head.manifest else set()
    doomed = sent - needed.keys()
    for name, file in head.files.items():
        if name not in ours and file.lfs and file.lfs.sha256 in doomed:
            raise AswatError(
                f"{name} in {repository.name} is a copy of a shard that the purge must destroy;"
                " delete it there, and push again"
            )


def take_down(
    repository: Repository, releases: list[Release], tagged: list[int], sent: set[str], report: Callable[[Shard], None]
) -> None:
    """Leave one commit, with the first of `releases`, and no shard that is in none of them."""
    api, name = repository.api, repository.name

    def untag(version: int) -> None:
        if version in repository.tagged_versions():
            api.delete_tag(name, repo_type=KIND, tag=f"v{version}")

    head = commit_release(repository, releases[0], repository.snapshot(), report)
    for version in tagged:
        patiently(f"delete the tag v{version}", partial(untag, version))
    patiently(
        f"squash the history of {name}",
        lambda: api.super_squash_history(name, repo_type=KIND, commit_message=title(releases[0].manifest)),
    )
    needed = {shard.sha256 for release in releases for shard in release.manifest.shards}
    needed |= {file.lfs.sha256 for file in head.files.values() if file.lfs}

    def doomed() -> list[LFSFileInfo]:
        stored = api.list_lfs_files(name, repo_type=KIND)
        return [file for file in stored if file.file_oid not in needed and (file.file_oid in sent or _is_ours(file))]

    patiently("delete the old shards", lambda: api.permanently_delete_lfs_files(name, doomed(), repo_type=KIND))
    if left := patiently("list the stored shards", doomed):
        raise AswatError(f"{name} still stores {left[0].filename} after it was deleted; push again")


def other_refs(repository: Repository) -> list[str]:
    """Branches, tags and pull requests that other people made."""
    refs = repository.refs()
    ours = {"refs/heads/main", *(f"refs/tags/v{version}" for version in repository.tagged_versions())}
    return [ref.ref for ref in (*refs.branches, *refs.tags, *(refs.pull_requests or ())) if ref.ref not in ours]


def _is_ours(file: LFSFileInfo) -> bool:
    """A shard, which is named after its checksum, or the copy of one that the Hub's viewer made for itself."""
    named = SHARD.fullmatch(file.filename)
    return bool(named and file.file_oid.startswith(named["digest"])) or "refs/convert/" in (file.ref or "")
