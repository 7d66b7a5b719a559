"""Making the main branch hold one release, in one commit, and checking that it does."""

from collections.abc import Callable
from fnmatch import fnmatchcase
from itertools import product

from huggingface_hub import CommitOperationAdd, CommitOperationDelete
from huggingface_hub.repocard import REGEX_YAML_BLOCK

from corpus.release.hub.repository import CARD, KIND, MANIFEST, Repository, Snapshot
from corpus.release.hub.retries import patiently
from corpus.release.reader import Release
from corpus.release.shards import shard_prefix
from schemas.errors import AswatError
from schemas.manifest import Manifest, Shard
from schemas.recipe import SPLITS

_SHARDS_AT_ONCE = 8
_CARD_GLOBS = [f"{shard_prefix(split, augmented)}*.parquet" for split, augmented in product(SPLITS, (False, True))]


def title(manifest: Manifest) -> str:
    clips = sum(split.clips for split in manifest.splits.values())
    return f"v{manifest.version}: {clips:,} clips"


def check_room(repository: Repository, head: Snapshot) -> None:
    """Refuse where somebody else's file would be overwritten, or would be loaded as our rows."""
    ours = {shard.path for shard in head.manifest.shards} if head.manifest else set()
    for path in sorted(head.files.keys() - ours):
        if any(fnmatchcase(path, glob) for glob in _CARD_GLOBS):
            raise AswatError(
                f"{repository.name} holds {path}, which is not in its manifest but would be loaded with the"
                " corpus's rows; rename it or delete it there"
            )
    if head.manifest is None and CARD in head.files:
        card = repository.download(CARD, head.commit).read_text("utf-8", "replace")
        # The Hub's form for a new repository writes a card with nothing but the licence.
        header = REGEX_YAML_BLOCK.search(card)
        lines = (header[2] + "\n" + card[header.end() :] if header else card).splitlines()
        if any(line.strip() and not line.startswith("license:") for line in lines):
            raise AswatError(
                f"{repository.name} has a {CARD} of its own, which the dataset's card would replace;"
                " rename it there, or push to another repository"
            )


def commit_release(repository: Repository, release: Release, head: Snapshot, sent: Callable[[Shard], None]) -> Snapshot:
    """Commit whatever `head` lacks or has too much of, and return the main branch as it then is."""
    manifest = release.manifest
    missing = [shard for shard in manifest.shards if not _holds(head, shard)]
    if head.manifest == manifest and not missing and CARD in head.files:
        return head
    additions = []
    for first in range(0, len(missing), _SHARDS_AT_ONCE):
        shards = missing[first : first + _SHARDS_AT_ONCE]
        additions += _upload(repository, release, shards)
        for shard in shards:
            sent(shard)
    stale = {shard.path for shard in head.manifest.shards} if head.manifest else set()
    stale -= {shard.path for shard in manifest.shards}

    def commit() -> None:
        now = head if repository.commit_at("main") == head.commit else repository.snapshot()
        if now is not head and now.manifest == manifest:
            return  # an earlier try landed, and its answer was lost
        if now.manifest != head.manifest:
            raise AswatError(f"somebody else is pushing a release to {repository.name}")
        operations: list[CommitOperationAdd | CommitOperationDelete] = [
            *additions,
            *(CommitOperationAdd(name, release.folder / name) for name in (CARD, MANIFEST)),
            *(CommitOperationDelete(path) for path in sorted(stale & now.files.keys())),
        ]
        try:
            repository.api.create_commit(
                repository.name, operations, repo_type=KIND, commit_message=title(manifest), parent_commit=now.commit
            )
        except ValueError as error:  # how the client reports a card that the hub won't take
            raise AswatError(f"{repository.name} did not take v{manifest.version}: {error}") from error

    patiently(f"commit v{manifest.version}", commit)
    after = repository.snapshot()
    wrong = [shard.path for shard in manifest.shards if not _holds(after, shard)] + sorted(stale & after.files.keys())
    wrong += [MANIFEST] * (after.manifest != manifest)
    if CARD not in after.files or _card(repository, after) != (release.folder / CARD).read_bytes():
        wrong.append(CARD)
    if wrong:
        raise AswatError(
            f"after the commit, {repository.name} differs from v{manifest.version} in {', '.join(wrong[:5])}, so it"
            " was not tagged. Check that no .gitignore there covers them, and push again"
        )
    return after


def tag_release(repository: Repository, version: int, commit: str) -> None:
    tag = f"v{version}"
    patiently(
        f"tag {tag}",
        lambda: repository.api.create_tag(repository.name, repo_type=KIND, tag=tag, revision=commit, exist_ok=True),
    )
    if repository.commit_at(tag) != commit:
        raise AswatError(f"the tag {tag} of {repository.name} points at another commit; delete it, and push again")


def damaged(release: Release, shard: Shard) -> AswatError:
    return AswatError(f"{release.folder / shard.path} is missing or damaged, so it was not pushed; see `aswat verify`")


def _upload(repository: Repository, release: Release, shards: list[Shard]) -> list[CommitOperationAdd]:
    additions = []
    for shard in shards:
        path = release.folder / shard.path
        addition = CommitOperationAdd(shard.path, path) if path.is_file() else None
        if addition is None or addition.upload_info.sha256.hex() != shard.sha256:
            raise damaged(release, shard)
        additions.append(addition)
    # The hub asks only for what it lacks, which is how a push resumes.
    patiently(
        f"upload the shards of v{release.manifest.version}",
        lambda: repository.api.preupload_lfs_files(repository.name, additions, repo_type=KIND, free_memory=False),
    )
    return additions


def _holds(snapshot: Snapshot, shard: Shard) -> bool:
    file = snapshot.files.get(shard.path)
    return file is not None and file.size == shard.bytes and (file.lfs is None or file.lfs.sha256 == shard.sha256)


def _card(repository: Repository, snapshot: Snapshot) -> bytes:
    return repository.download(CARD, snapshot.commit).read_bytes()
