"""Walking a folder: its recordings, its other files, and nothing that is not the user's."""

import errno
import fnmatch
import os
import re
from collections import deque
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from corpus.ingest.names import ARCHIVES, AUDIO, SHEETS, SIDECARS, composed, is_clutter, suffix_of
from schemas.records import Notice

_NOT_AUDIO = SHEETS | ARCHIVES | {*SIDECARS, ".jpg", ".jpeg", ".png", ".pdf", ".npy", ".md", ".yaml"}
_AUDIO_START = re.compile(rb"RIFF....WAVE|fLaC|OggS|ID3|#!AMR|....ftyp(M4A|mp4|isom|3gp)|\xff[\xfb\xf3]", re.DOTALL)


@dataclass
class Listing:
    """A source's files, each by its name below the root (with slashes) and its absolute path."""

    root: Path
    audio: dict[str, str] = field(default_factory=dict)
    others: dict[str, str] = field(default_factory=dict)
    notices: list[Notice] = field(default_factory=list)
    shown_as: str = ""  # the root as the user knows it
    is_copy: bool = False  # unpacked or fetched: its sheets have no say over this machine's other files
    top_folder: str = ""  # the archive's single top folder, which the names leave out
    manifest: Path | None = None  # the source is this sheet, and holds only the files that it names
    erased: Collection[str] = ()  # the digests of the recordings and rows that `forget` took out of our copies


def list_folder(root: Path, ignored: Collection[Path] = (), exclude: Sequence[str] = ()) -> Listing:
    listing = Listing(root)
    excluded = _exclusion(exclude)
    skipped = {str(path) for path in ignored}
    visited = {root, *root.parents}  # a link that leads upwards is a loop too
    pending = deque([("", root)])
    while pending:
        prefix, folder = pending.popleft()
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            listing.notices.append(Notice(prefix or ".", "unreadable_folder", error.strerror or ""))
            continue
        for entry in entries:
            name = prefix + entry.name
            if is_clutter(entry.name) or entry.path in skipped or (excluded and excluded.match(composed(name))):
                continue
            if entry.is_symlink() and not _leads_somewhere(entry):
                continue
            if entry.is_dir():
                real = Path(entry.path).resolve()
                # A link into the source is skipped: its target is found under its own name.
                repeated = real in visited or (entry.is_symlink() and real.is_relative_to(root))
                if not repeated and str(real) not in skipped and not _is_aswat_output(real):
                    visited.add(real)
                    pending.append((f"{name}/", real))
            elif entry.is_file() or not Path(entry.path).exists():  # never a pipe or a device, which would block
                (listing.audio if is_audio(entry.path) else listing.others)[name] = entry.path
    return listing


def is_audio(path: str) -> bool:
    """By its extension or, where that says nothing, by its first bytes."""
    suffix = suffix_of(path)
    if suffix in AUDIO or suffix in _NOT_AUDIO:
        return suffix in AUDIO
    try:
        with Path(path).open("rb") as file:
            return bool(_AUDIO_START.match(file.read(16)))
    except OSError:
        return False


def _exclusion(globs: Sequence[str]) -> re.Pattern[str] | None:
    cleaned = [composed(glob).replace("\\", "/").removeprefix("./").removeprefix("**/").strip("/") for glob in globs]
    expressions = [f"(?:.*/)?{fnmatch.translate(glob)}" for glob in cleaned]
    return re.compile("|".join(expressions), re.IGNORECASE) if globs else None


def _leads_somewhere(link: os.DirEntry[str]) -> bool:
    """False for a loop. A broken link counts: a recording is missing, and the user should hear of it."""
    try:
        link.stat()
    except OSError as error:
        return error.errno == errno.ENOENT
    return True


def _is_aswat_output(folder: Path) -> bool:
    try:
        if (folder / "private").is_dir():
            return any((folder / mark).exists() for mark in ("latest", "private/rejected.csv", "private/sources"))
        return (folder / "data").is_dir() and b'"aswat_version"' in (folder / "manifest.json").read_bytes()
    except OSError:
        return False
