"""One push: what the repository has, what it should have, and the steps from the one to the other."""

import shutil
from collections.abc import Callable

from corpus.release.folder import CorpusFolder
from corpus.release.hub.commits import check_room, commit_release, tag_release
from corpus.release.hub.ledger import Pushed, hub_folder, load_pushed, save_pushed
from corpus.release.hub.purging import Purge, check_purgeable, other_refs, take_down
from corpus.release.hub.repository import Repository
from corpus.release.hub.restoring import Restorer
from corpus.release.reader import Release, open_release
from schemas.errors import AswatError
from schemas.manifest import Manifest, Shard
from schemas.register import Register

Progress = Callable[[str, float, float], None]


class Transfer:
    def __init__(
        self,
        folder: CorpusFolder,
        register: Register,
        local: dict[int, Release],
        repository: Repository,
        is_new: bool,
        progress: Progress,
    ) -> None:
        self._folder, self._register, self._local = folder, register, local
        self._repository, self._progress = repository, progress
        self._erasures = len(register.forgotten)
        self._restored = hub_folder(folder, repository.url) / "restored"
        self._head = repository.snapshot()
        self._tagged = repository.tagged_versions()
        known = None if is_new else load_pushed(folder, repository.url)
        known = known if known and known.versions else None  # a push that was refused sent nothing
        self._pushed = known or Pushed(repository.url, repository.name, self._erasures)
        self._bytes_due = 0
        self.uploaded: dict[str, int] = {}  # sizes, by path
        self.notes: list[str] = []

        check_room(repository, self._head)
        if self._head.manifest:
            self._adopt(self._head.manifest)
        if not self._pushed.purging and (ahead := [version for version in self._tagged if version > self.version]):
            raise AswatError(f"{repository.name} has a tag v{ahead[0]} that is not of this corpus; delete it there")
        if known is None and self._tagged and self._erasures:
            # Without our own record, the oldest version there tells whether a purge was left undone.
            oldest = repository.snapshot(f"v{self._tagged[0]}").manifest
            self._pushed.erasures = min(self._pushed.erasures, oldest.erasures if oldest else self._erasures)
        self._pushed.scopes |= {person.scope for person in register.people}
        save_pushed(folder, self._pushed)

    @property
    def version(self) -> int:
        """The one on the main branch, or 0."""
        return self._head.manifest.version if self._head.manifest else 0

    def purge_if_confirmed(self, confirm: Callable[[Purge], bool], fallback: list[int]) -> bool:
        """`fallback` is what to start from in a repository that has only the leavings of a broken push."""
        pushed, repository = self._pushed, self._repository
        if pushed.erasures == self._erasures:
            return False
        there = sorted({*self._tagged, self.version} - {0})
        pruned = [version for version in there if not self._release(version)]
        speakers = [entry.pseudonym for entry in self._register.forgotten[pushed.erasures :]]
        if not pushed.purging and not confirm(Purge(repository.url, speakers, there, pruned)):
            return False
        self._progress("purge", 0, 0)
        self._restore(pruned)
        releases = [release for v in sorted({*there, *pushed.pending}) or fallback if (release := self._release(v))]
        if not releases:
            raise AswatError("no version may be pushed in place of what the purge removes")
        check_purgeable(repository, self._head, releases, pushed.shards)
        pushed.purging, pushed.pending = True, [release.manifest.version for release in releases]
        self._enter(releases[:1])
        take_down(repository, releases, self._tagged, pushed.shards, self._report)
        pushed.purging, pushed.erasures = False, self._erasures
        pushed.shards &= {shard.sha256 for release in releases for shard in release.manifest.shards}
        save_pushed(self._folder, pushed)
        self._head, self._tagged = repository.snapshot(), []
        self._progress("purge", 1, 1)
        if others := other_refs(repository):
            self.notes.append(
                f"The purge left {', '.join(others)} alone. The destroyed shards no longer load there; check that"
                " nobody put copies of their own on them."
            )
        return True

    def send(self, wanted: list[int]) -> list[int]:
        """Push those of `wanted` that are newer than the hub's, and return the versions that were tagged."""
        versions = sorted(v for v in {*wanted, *self._pushed.pending} if v > self.version)
        # The hub's newest may lack its tag or have lost a shard, but only a purge may rewrite it.
        current = self._release(self.version)
        releases = [current] if current and current.manifest == self._head.manifest else []
        releases += [release for version in versions if (release := self._release(version))]
        self._enter(releases)
        tagged = []
        if self._head.manifest and self.version not in self._tagged and current not in releases:
            tag_release(self._repository, self.version, self._head.commit)
        for release in releases:
            self._head = commit_release(self._repository, release, self._head, self._report)
            if self.version not in self._tagged:
                tag_release(self._repository, self.version, self._head.commit)
                tagged.append(self.version)
        if self._pushed.pending:
            self._pushed.pending = []
            save_pushed(self._folder, self._pushed)
        shutil.rmtree(self._restored, ignore_errors=True)
        return tagged

    def _adopt(self, theirs: Manifest) -> None:
        """Make sure that the release on the hub is one of ours."""
        ours = self._local[theirs.version].manifest if theirs.version in self._local else None
        if ours and ours.erasures == theirs.erasures:
            same = ours == theirs
        else:
            same = theirs.created == (ours.created if ours else self._pushed.versions.get(theirs.version))
        if not same or theirs.erasures > self._erasures:
            raise AswatError(
                f"{self._repository.name} holds a v{theirs.version} that did not come from {self._folder.root}, or"
                " came from a newer copy of it. Push from the folder that it came from, or to another repository"
            )
        self._pushed.versions[theirs.version] = theirs.created
        self._pushed.shards |= {shard.sha256 for shard in theirs.shards}
        self._pushed.erasures = min(self._pushed.erasures, theirs.erasures)

    def _release(self, version: int) -> Release | None:
        if version in self._local:
            return self._local[version]
        path = self._restored / f"v{version}"
        restored = open_release(path) if path.exists() else None
        return restored if restored and restored.manifest.erasures == self._erasures else None

    def _restore(self, versions: list[int]) -> None:
        files = {s.sha256: release.folder / s.path for release in self._local.values() for s in release.manifest.shards}
        restorer = Restorer(self._repository, self._register, self._pushed.scopes, files, self._folder.work)
        for version in versions:
            snapshot = self._repository.snapshot(f"v{version}") if version in self._tagged else self._head
            if not snapshot.manifest or snapshot.manifest.version != version:
                raise AswatError(f"the tag v{version} of {self._repository.name} is not of this corpus; delete it")
            self._pushed.shards |= {shard.sha256 for shard in snapshot.manifest.shards}
            restorer.restore(snapshot, snapshot.manifest, self._restored / f"v{version}")

    def _enter(self, releases: list[Release]) -> None:
        """Write down what is about to be sent."""
        shards = {shard for release in releases for shard in release.manifest.shards}
        self._pushed.versions |= {release.manifest.version: release.manifest.created for release in releases}
        self._pushed.shards |= {shard.sha256 for shard in shards}
        save_pushed(self._folder, self._pushed)
        due = {shard.path: shard.bytes for shard in shards if shard.path not in self._head.files}
        self._bytes_due = sum((due | self.uploaded).values())
        if due:
            self._progress("push", sum(self.uploaded.values()), self._bytes_due)

    def _report(self, shard: Shard) -> None:
        self.uploaded[shard.path] = shard.bytes
        done = sum(self.uploaded.values())
        self._progress("push", done, max(done, self._bytes_due))
