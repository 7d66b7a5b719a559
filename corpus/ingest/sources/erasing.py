"""Erasing recordings from our own copies of sources, for good."""

import json
import os
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from corpus.files import sha256_of, write_whole
from corpus.ingest.names import SIDECARS, suffix_of
from corpus.ingest.sources.embedded import ROWS_FILE


def sources_folder(out: Path) -> Path:
    return out.resolve() / "private" / "sources"


def erase_copies(out: Path, paths: Iterable[str]) -> int:
    """Delete those of these recordings that are our copies, and count them. Users' own files are never touched.

    Their checksums are kept, so that they stay out when the archive or URL is next read, under any name.
    """
    ours = {path for path in (Path(path).resolve() for path in paths) if path.is_relative_to(sources_folder(out))}
    present = [path for path in ours if path.is_file()]
    if present:
        digests = erased_digests(out) | {sha256_of(path) for path in present}
        write_whole(_record(out), "\n".join(sorted(digests)).encode())
        delete_recordings(present)
        for files in sources_folder(out).glob("*/files"):
            remove_empty_folders(files)
    return len(present)


def erased_digests(out: Path) -> set[str]:
    return set(_record(out).read_text().split()) if _record(out).exists() else set()


def delete_recordings(paths: Collection[Path]) -> None:
    """With the transcripts beside them, and the rows that came with them out of a Parquet file."""
    folders: dict[Path, set[str]] = {}
    for path in paths:
        folders.setdefault(path.parent, set()).update((path.name, path.stem))
    for folder, names in folders.items():
        for file in list(folder.iterdir()):
            if suffix_of(file.name) in SIDECARS and file.stem in names:
                file.unlink()
        if folder.suffix.lower() == ".parquet" and (folder / ROWS_FILE).exists():
            rows = (folder / ROWS_FILE).read_bytes().splitlines(keepends=True)
            write_whole(folder / ROWS_FILE, b"".join(row for row in rows if json.loads(row)["path"] not in names))
    for path in paths:
        path.unlink()


def remove_empty_folders(root: Path) -> None:
    """A folder may be named after the speaker whose files it held."""
    for folder, _, files in os.walk(root, topdown=False):
        if not files and folder != str(root):
            with suppress(OSError):  # it still holds other folders
                Path(folder).rmdir()


def _record(out: Path) -> Path:
    # Outside sources/, which may be deleted to free the disk.
    return out / "private" / "erased-copies.txt"
