"""Our own copies of archives, remote files and embedded audio, under private/sources/.

A copy is only trusted once its state file carries the origin's stamp, which is written last. Downloaded archives
and Parquet files are not kept, so a recording is only ever in one place, and can be erased from there.
"""

import hashlib
import os
import shutil
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

import msgspec

from corpus.files import sha256_of, write_whole
from corpus.ingest.names import SIDECARS, is_clutter, printable, suffix_of
from corpus.ingest.sources.archives import Member
from corpus.ingest.sources.embedded import audio_column, embedded_members
from corpus.ingest.sources.erased import delete_recordings, erased_digests, remove_empty_folders, sources_folder
from schemas.errors import AswatError
from schemas.sources import Limits


class _Held(msgspec.Struct):
    stamp: str | None
    files: dict[str, str]  # the SHA-256 of each file that a member became


class _State(msgspec.Struct):
    """Members and files go by their `_token`, so that no name is left behind when a speaker is erased."""

    stamp: str | None = None
    members: dict[str, _Held] = {}


class Copy:
    def __init__(self, folder: Path, origin: str, limits: Limits, erased: set[str]) -> None:
        self.files = folder / "files"
        self.origin = origin
        self._folder, self._limits, self._erased = folder, limits, erased
        self._bytes = self._count = 0
        try:
            self._state = msgspec.msgpack.decode((folder / "state").read_bytes(), type=_State)
        except (OSError, msgspec.DecodeError):
            self._state = _State()

    def is_current(self, stamp: str | None) -> bool:
        if stamp is None or stamp != self._state.stamp or not self.files.is_dir():
            return False
        present = self._present()
        return all(self._is_intact(held, present) for held in self._state.members.values())

    def update(self, stamp: str | None, members: Iterable[Member]) -> None:
        """Bring the copy in line with these members. A file whose content is the same is not touched."""
        self.files.mkdir(parents=True, exist_ok=True)
        self._save(None)
        self._bytes = self._count = 0
        held, current, present = self._state.members, set(), self._present()
        try:
            for member in members:
                name = self._safe_name(member.name)
                if not name or any(map(is_clutter, name.split("/"))):
                    continue
                current.add(key := _token(name))
                old = held.get(key)
                if not (old and member.stamp and old.stamp == member.stamp and self._is_intact(old, present)):
                    held.pop(key, None)
                    held[key] = _Held(member.stamp, self._store(name, member))
        finally:
            self._save(None)  # an interrupted fetch goes on from here
        self._state.members = {key: held[key] for key in sorted(current)}
        self._tidy()
        self._save(stamp)

    def check_total(self, size: int, count: int = 1) -> None:
        if size > self._limits.max_unpacked_gb * 1e9:
            limit = f"{self._limits.max_unpacked_gb:g} GB"
            raise AswatError(f"{self.origin} holds more than {limit}; if that is right, raise limits.max_unpacked_gb")
        if count > self._limits.max_sheet_rows:
            limit = f"{self._limits.max_sheet_rows:,} files"
            raise AswatError(f"{self.origin} holds more than {limit}; if that is right, raise limits.max_sheet_rows")

    @contextmanager
    def received(self, member: Member, name: str = "part") -> Iterator[tuple[Path, str]]:
        """A member's content in a scratch file, and its SHA-256."""
        self._count += 1
        self.check_total(self._bytes + (member.size or 0), self._count)
        scratch, digest = self._folder / name, hashlib.sha256()
        self._folder.mkdir(parents=True, exist_ok=True)
        if (member.size or 0) > 10**8 and (member.size or 0) > shutil.disk_usage(self._folder).free:
            raise AswatError(f"{self.origin}: the disk has no room for {member.name}")
        try:
            with member.open() as origin, scratch.open("wb") as file:
                while block := origin.read(1 << 20):
                    self._bytes += file.write(block)
                    self.check_total(self._bytes)
                    digest.update(block)
                if member.size not in (None, file.tell()):
                    raise EOFError(f"{member.name} ended after {file.tell():,} of {member.size:,} bytes")
            yield scratch, digest.hexdigest()
        finally:
            scratch.unlink(missing_ok=True)

    def _store(self, name: str, member: Member) -> dict[str, str]:
        parquet = suffix_of(name) == ".parquet"
        with self.received(member, "part.parquet" if parquet else "part") as (scratch, digest):
            if parquet and (column := audio_column(scratch)):
                self._bytes -= scratch.stat().st_size  # its clips are counted instead
                files: dict[str, str] = {}
                for clip in embedded_members(scratch, column):
                    files |= self._store(f"{name}/{clip.name}", clip)
                return files
            target = self.files / name
            if not (target.is_file() and sha256_of(target) == digest):
                target.parent.mkdir(parents=True, exist_ok=True)
                scratch.replace(target)
            return {_token(name): digest}

    def _tidy(self) -> None:
        digests = {token: digest for held in self._state.members.values() for token, digest in held.files.items()}
        present = self._present()
        for token in present.keys() - digests.keys():
            Path(present[token]).unlink()
        delete_recordings([Path(path) for token, path in present.items() if digests.get(token) in self._erased])
        remove_empty_folders(self.files)

    def _present(self) -> dict[str, str]:
        paths = (f"{folder}/{name}" for folder, _, names in os.walk(self.files) for name in names)
        return {_token(path[len(str(self.files)) + 1 :]): path for path in paths}

    def _is_intact(self, held: _Held, present: Container[str]) -> bool:
        # A missing transcript proves nothing: it goes when its recording is erased.
        return all(
            token in present or digest in self._erased or (self._erased and suffix_of(token) in SIDECARS)
            for token, digest in held.files.items()
        )

    def _safe_name(self, name: str) -> str:
        path = PurePosixPath(printable(name.replace("\\", "/")).replace("\\", "%").lstrip("/"))
        if ".." in path.parts or (path.parts and path.parts[0].endswith(":")):
            raise AswatError(f"{self.origin} is refused: its member {name!r} would land outside the archive's folder")
        return "/".join(path.parts)

    def _save(self, stamp: str | None) -> None:
        self._state.stamp = stamp
        write_whole(self._folder / "state", msgspec.msgpack.encode(self._state))


def _token(name: str) -> str:
    return hashlib.sha256(os.fsencode(name)).hexdigest()[:24] + suffix_of(name)


class Copies:
    """All the copies that one plan uses."""

    def __init__(self, out: Path, limits: Limits) -> None:
        self._out, self._limits = out, limits
        self._used: set[Path] = set()
        self.erased = erased_digests(out)

    def of(self, location: str, shown_as: str) -> Copy:
        folder = sources_folder(self._out) / hashlib.sha256(printable(location).encode()).hexdigest()[:16]
        self._used.add(folder)
        return Copy(folder, shown_as, self._limits, self.erased)

    def remove_unused(self) -> None:
        for folder in sources_folder(self._out).glob("*/"):
            if folder.is_dir() and folder not in self._used:
                shutil.rmtree(folder)
