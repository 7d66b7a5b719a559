"""From a source's `path` to its files on this machine."""

from collections.abc import Collection
from functools import partial
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from corpus.ingest.names import ARCHIVES, SHEETS, SIDECARS, suffix_of
from corpus.ingest.sources.archives import ARCHIVE_ERRORS, Member, archive_members, is_archive
from corpus.ingest.sources.copies import Copies
from corpus.ingest.sources.embedded import audio_column
from corpus.ingest.sources.listing import Listing, is_audio, list_folder
from corpus.ingest.sources.remote import fetch, is_url, public_url
from schemas.errors import AswatError
from schemas.records import Notice
from schemas.sources import Source


def local_path(location: str, base: Path) -> Path:
    """A recipe's path, which may have been written on Windows."""
    text = unquote(urlsplit(location).path) if location.startswith("file://") else location
    path = base / Path(text).expanduser()
    return (path if path.exists() else base / Path(text.replace("\\", "/")).expanduser()).resolve()


def list_source(source: Source, base: Path, copies: Copies, ignored: Collection[Path]) -> Listing:
    listing = _list(source, base, copies, ignored)
    listing.erased = copies.erased
    typed = public_url(source.path).rstrip("/").rpartition("/")[2] if is_url(source.path) else source.path
    is_file = not listing.is_copy and local_path(source.path, base).is_file()
    shown = PurePosixPath(typed.replace("\\", "/"), source.folder or "")
    listing.shown_as = "/".join((shown.parent if is_file else shown).parts).replace("//", "/")
    advice = "an archive is only read when it is named as a source of its own"
    listing.notices += [
        Notice(name, "unopened_archive", advice) for name in listing.others if suffix_of(name) in ARCHIVES
    ]
    return listing


def _list(source: Source, base: Path, copies: Copies, ignored: Collection[Path]) -> Listing:
    if is_url(source.path):
        copy = copies.of(source.path, public_url(source.path))
        fetch(source.path, source.storage_options, source.pinned, copy)
        return _list_copy(copy.files, source)
    path = local_path(source.path, base)
    if path.is_dir():
        listing = list_folder(_inner_folder([path], source), ignored, source.exclude)
    elif not path.is_file():
        raise AswatError(f"the source {source.path} does not exist (looked for {path})")
    elif suffix_of(path.name) in SHEETS or suffix_of(path.name) == ".txt":
        listing = list_folder(path.parent, ignored, source.exclude)
        listing.others = {path.name: str(path)}
        listing.manifest = path
    elif is_archive(path):
        return _list_copy(_unpacked(path, copies, archive=True), source)
    elif is_audio(str(path)):
        beside = [file for file in path.parent.iterdir() if suffix_of(file.name) in SIDECARS and file.stem == path.stem]
        listing = Listing(path.parent, {path.name: str(path)}, {file.name: str(file) for file in beside})
    else:
        raise AswatError(f"the source {source.path} is not a folder, a recording, a sheet or a zip or tar archive")
    _open_containers(listing, copies)
    return listing


def find_sheet(location: str, source: Source, base: Path, listing: Listing, copies: Copies) -> Path:
    """A sheet that the recipe names: at a URL, beside the recipe, or inside the source."""
    if is_url(location):
        copy = copies.of(f"sheet {location}", public_url(location))
        fetch(location, source.storage_options, False, copy, unpack=False)
        return next(copy.files.iterdir())
    above = listing.root.parents[: len(Path(listing.top_folder, source.folder or "").parts)] if listing.is_copy else ()
    for folder in (base, listing.root, *above):
        if (path := local_path(location, folder)).is_file():
            return path
    raise AswatError(f"the sheet {location} does not exist (looked for {local_path(location, base)})")


def _unpacked(path: Path, copies: Copies, archive: bool) -> Path:
    copy, status = copies.of(str(path), path.name), path.stat()
    stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    if not copy.is_current(stamp):
        whole = [Member(path.name, status.st_size, partial(path.open, "rb"))]
        try:
            copy.update(stamp, archive_members(path, copy.check_total) if archive else whole)
        except (*ARCHIVE_ERRORS, OSError) as error:
            raise AswatError(f"{path} could not be unpacked: {str(error).splitlines()[0]}") from error
    return copy.files


def _list_copy(files: Path, source: Source) -> Listing:
    inside = list(files.iterdir())
    wrapped = len(inside) == 1 and inside[0].is_dir()
    root = _inner_folder([inside[0], files] if wrapped else [files], source)
    listing = list_folder(root, exclude=source.exclude)
    listing.is_copy, listing.top_folder = True, inside[0].name if wrapped else ""
    return listing


def _inner_folder(roots: list[Path], source: Source) -> Path:
    for root in roots:
        folder = local_path(source.folder or ".", root)
        if folder.is_dir() and folder.is_relative_to(roots[-1]):
            return folder
    present = sorted(path.name for path in roots[0].iterdir() if path.is_dir())
    raise AswatError(f"the source has no folder {source.folder}; its folders are: {', '.join(present[:20]) or 'none'}")


def _open_containers(listing: Listing, copies: Copies) -> None:
    """A Parquet file with audio in it is listed as a folder of its rows."""
    for name, path in list(listing.others.items()):
        if suffix_of(name) == ".parquet" and audio_column(Path(path)):
            if listing.manifest:
                listing.audio, listing.manifest = {}, None
            inner = list_folder(_unpacked(Path(path), copies, archive=False) / Path(path).name)
            del listing.others[name]
            listing.audio |= {f"{name}/{row}": file for row, file in inner.audio.items()}
            listing.others |= {f"{name}/{row}": file for row, file in inner.others.items()}
