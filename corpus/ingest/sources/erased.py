"""The checksums of what was erased from our own copies of sources, by which it is kept out of them."""

import json
import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from corpus.files import write_whole
from corpus.ingest.names import SIDECARS, suffix_of
from corpus.ingest.sources.embedded import ROWS_FILE


def sources_folder(out: Path) -> Path:
    return out.resolve() / "private" / "sources"


def note_erased(out: Path, digests: set[str]) -> None:
    write_whole(_record(out), "\n".join(sorted(erased_digests(out) | digests)).encode())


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
            rows = filter(bytes.strip, (folder / ROWS_FILE).read_bytes().splitlines(keepends=True))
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
