"""The way into a push: what may be sent, and where."""

from collections.abc import Callable
from pathlib import Path

from pydantic import BaseModel

from corpus.release.consented import check_erased, withdrawn_in
from corpus.release.folder import CorpusFolder
from corpus.release.hub.ledger import erasure_notes
from corpus.release.hub.purging import Purge
from corpus.release.hub.repository import Repository, check_destination, check_paths
from corpus.release.hub.transfer import Progress, Transfer
from corpus.release.reader import open_release
from corpus.speakers.register import load_register
from schemas.errors import AswatError
from schemas.register import Register


class PushReport(BaseModel):
    repo: str
    url: str
    private: bool
    version: int  # on the main branch; 0 if none
    pushed: list[int]  # the versions that were committed and tagged
    shards: int  # that the main branch lacked; the hub may have had their bytes already
    bytes: int
    purged: bool
    notes: list[str]  # what the user should know or do


def push(
    corpus: str | Path,
    repo: str,
    *,
    public: bool = False,
    since: int = 1,
    purge: bool | Callable[[Purge], bool] = False,
    progress: Progress | None = None,
) -> PushReport:
    """Push each version, from `since` on, that is newer than the repository's, as one commit and one tag.

    `purge` confirms a purge, if one is owed, or is asked to.
    """
    folder = CorpusFolder.existing(Path(corpus).expanduser())
    confirm = purge if callable(purge) else lambda _: purge
    with folder.locked():  # or a `forget` might run between our looking and our sending
        register = load_register(folder)
        try:
            report = _push(folder, register, repo, public, since, confirm, progress or (lambda step, done, total: None))
        except AswatError as error:
            raise AswatError("\n".join([str(error), *erasure_notes(folder, register)])) from error
        report.notes += erasure_notes(folder, register)
        return report


def _push(
    folder: CorpusFolder,
    register: Register,
    repo: str,
    public: bool,
    since: int,
    confirm: Callable[[Purge], bool],
    progress: Progress,
) -> PushReport:
    check_destination(repo)
    local = {version: open_release(folder.release(version)) for version in folder.versions()}
    if since > max(local):
        raise AswatError(f"{folder.root} has no version since v{since}; its newest is v{max(local)}")
    for release in local.values():
        check_paths(release.manifest, release.folder)
        check_erased(release, register)
    withheld = withdrawn_in(folder, [version for version in local if version >= since], register)
    wanted = [version for version in local if version >= since and version not in withheld]

    repository = Repository(repo, folder.work)
    private = repository.is_private()
    if is_new := private is None:
        repository.create(private=not public)
        private = repository.is_private()
    if not private and not public:
        raise AswatError(f"{repo} is public, so anybody could download these voices; give --public if that is meant")

    transfer = Transfer(folder, register, local, repository, is_new, progress)
    purged = transfer.purge_if_confirmed(confirm, wanted)
    notes = [
        f"v{version} was not pushed: it holds {', '.join(speakers)}, who no longer consents."
        for version, speakers in withheld.items()
        if version > transfer.version
    ]
    pushed = transfer.send(wanted)
    if private and public:
        notes.append(f"{repo} was private and stays so; its settings on the hub can make it public.")
    return PushReport(
        repo=repo,
        url=repository.url,
        private=bool(private),
        version=transfer.version,
        pushed=pushed,
        shards=len(transfer.uploaded),
        bytes=sum(transfer.uploaded.values()),
        purged=purged,
        notes=notes + transfer.notes,
    )
