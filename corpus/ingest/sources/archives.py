"""The members of a zip or tar archive. Only plain files come out, never links or devices."""

import lzma
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

# What the standard library raises on an archive that is damaged, encrypted or compressed in a way it lacks.
ARCHIVE_ERRORS = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, RuntimeError)


class Member(NamedTuple):
    name: str
    size: int | None
    open: Callable[[], IO[bytes] | Any]
    stamp: str | None = None  # changes when the content does; None where only the content can tell


def is_archive(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(262)
    return start.startswith((b"PK\x03\x04", b"PK\x05\x06", b"\x1f\x8b", b"BZh", b"\xfd7zXZ")) or start[257:] == b"ustar"


def archive_members(path: Path, check_total: Callable[[int, int], None]) -> Iterator[Member]:
    """`check_total` gets the bytes and files as soon as they are known, which for a zip is before any is read."""
    with path.open("rb") as file:
        zipped = file.read(2) == b"PK"
    if zipped:
        with zipfile.ZipFile(path) as archive:
            files = [i for i in archive.infolist() if not i.is_dir() and not stat.S_ISLNK(i.external_attr >> 16)]
            check_total(sum(info.file_size for info in files), len(files))
            for info in files:
                if info.flag_bits & 1:
                    raise zipfile.BadZipFile("it needs a password; unpack it yourself and name the folder")
                yield Member(_zip_name(info), info.file_size, partial(archive.open, info))
        return
    with tarfile.open(path) as tar:
        for entry in tar:
            if entry.isfile():
                yield Member(entry.name, entry.size, partial(tar.extractfile, entry))
        # tarfile takes an archive that was cut between two members for a whole one.
        tar.fileobj.seek(tar.offset)
        if tar.fileobj.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
            raise tarfile.ReadError("it is cut off")


def _zip_name(info: zipfile.ZipInfo) -> str:
    """Unmarked names are UTF-8 from macOS and Linux, and code page 720 from Arabic Windows."""
    if info.flag_bits & 0x800 or info.filename != info.orig_filename:
        return info.filename
    raw = info.filename.encode("cp437")
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw.decode("cp720")
