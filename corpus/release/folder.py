"""The folder that `--out` names: its versions, its private files, and the lock on it."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from corpus.files import flush_to_disk
from schemas.errors import AswatError


class CorpusFolder:
    def __init__(self, root: str | Path) -> None:
        self.root = Path(root).resolve()
        self.latest = self.root / "latest"
        self.private = self.root / "private"
        self.register = self.private / "register.json"
        self.rejected = self.private / "rejected.csv"
        self.flagged = self.private / "flagged.csv"
        self.summary = self.private / "summary.json"
        self.decisions = self.private / "decisions.jsonl"  # what a person decided in `aswat review`
        self.cache = self.private / "cache"  # may be deleted; the next build redoes the work
        self.work = self.private / "work"  # scratch, emptied whenever the lock is taken or released
        # Made from releases on demand; `forget` deletes them whole.
        self.derived = (self.private / "features", self.private / "reports")
        self._ready = self.private / "ready"  # whole releases that are about to replace others

    @classmethod
    def existing(cls, root: str | Path) -> "CorpusFolder":
        folder = cls(root)
        if not folder.versions():
            raise AswatError(f"{root} holds no versions; give the folder that `aswat build --out` wrote")
        return folder

    def release(self, version: int) -> Path:
        return self.root / f"v{version}"

    def provenance(self, version: int) -> Path:
        return self.private / "provenance" / f"v{version}.parquet"

    def versions(self) -> list[int]:
        names = (path.parent.name for path in self.root.glob("v*/manifest.json"))
        return sorted(int(name[1:]) for name in names if re.fullmatch(r"v[1-9][0-9]*", name))

    def version_named(self, name: str) -> int:
        """The number of "v3", "3" or "latest"."""
        versions = self.versions()
        known = {"latest": versions[-1]} | {f"{prefix}{number}": number for number in versions for prefix in ("v", "")}
        if name not in known:
            raise AswatError(f"{self.root} has no version {name}; it has {', '.join(f'v{v}' for v in versions)}")
        return known[name]

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Be the only writer. The system releases the lock if the process dies; the next holder tidies up."""
        from filelock import FileLock, Timeout

        self.root.mkdir(parents=True, exist_ok=True)
        self.private.mkdir(mode=0o700, exist_ok=True)
        try:
            lock = FileLock(self.private / "lock", thread_local=False).acquire(blocking=False)
        except Timeout:
            raise AswatError(f"another aswat command is at work in {self.root}; wait until it ends") from None
        with lock:
            try:
                if not (self.private / ".gitignore").exists():
                    (self.private / ".gitignore").write_text("*\n")
                shutil.rmtree(self.work, ignore_errors=True)
                self.work.mkdir(exist_ok=True)
                self._finish_renames()
                yield
            finally:
                shutil.rmtree(self.work, ignore_errors=True)

    def install(self, staged: Path, version: int) -> None:
        """Make a whole release in `work` appear, in one rename; or, for `forget`, take the place of that version."""
        if self.release(version).exists():
            self._ready.mkdir(exist_ok=True)
            staged.rename(self._ready / f"v{version}")
        else:
            staged.rename(self.release(version))
        self._finish_renames()
        flush_to_disk(self.root)

    def discard(self, version: int) -> None:
        self._remove(self.release(version))
        self.provenance(version).unlink(missing_ok=True)

    def _remove(self, path: Path) -> None:
        """Out of sight first, so that nobody meets half a release."""
        shutil.rmtree(path.rename(self.work / f"old-{path.name}"))

    def _finish_renames(self) -> None:
        for ready in self._ready.glob("v*"):
            if (self.root / ready.name).exists():
                self._remove(self.root / ready.name)
            ready.rename(self.root / ready.name)
        if versions := self.versions():
            newest = f"v{versions[-1]}"
            if not self.latest.is_symlink() and (self.latest / "manifest.json").exists():
                self._remove(self.latest)  # a copy of the folder, made by a tool that follows links
            if not self.latest.is_symlink() or str(self.latest.readlink()) != newest:
                (self.work / "latest").symlink_to(newest)
                (self.work / "latest").replace(self.latest)
