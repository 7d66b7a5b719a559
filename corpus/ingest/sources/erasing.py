"""Erasing the forgotten from our own copies of sources: their recordings, and their rows in the sheets that came along.

`forget` has no recipe by which to read a sheet, so each plan leaves a list of whom and what its rows are about.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

import msgspec

from corpus.files import sha256_of, write_whole
from corpus.ingest.names import printable
from corpus.ingest.people.casting import Cast
from corpus.ingest.sheets.blanking import blank_rows
from corpus.ingest.sheets.rows import Row, Sheet
from corpus.ingest.sources.erased import (
    delete_recordings,
    erased_digests,
    note_erased,
    remove_empty_folders,
    sources_folder,
)
from corpus.release.folder import CorpusFolder
from corpus.speakers.register import is_forgotten, load_register
from schemas.records import Speaker


class _Mention(msgspec.Struct, array_like=True, gc=False):
    """A row of a sheet. Several sources may read it."""

    place: str
    digest: str
    recordings: list[bytes] = []  # the paths of those that it describes
    heard: list[Speaker] = []  # whom it names, where they have recordings
    named: list[Speaker] = []  # whom it may name, where they have none


class _CopiedSheet(msgspec.Struct):
    path: bytes
    sha256: str
    tabs: dict[str, dict[int, _Mention]] = {}  # by the row's line; only a workbook's tabs have names


def erase_copies(out: Path, paths: Iterable[str]) -> int:
    """Delete those of these recordings that are our copies, and count them. Users' own files are never touched.

    Their checksums are kept, so that they stay out when the archive or URL is next read, under any name.
    """
    ours = {path for path in (Path(path).resolve() for path in paths) if path.is_relative_to(sources_folder(out))}
    present = [path for path in ours if path.is_file()]
    if present:
        doomed = set(map(os.fsencode, present))
        rows = (row for sheet in _copied_sheets(out) for tab in sheet.tabs.values() for row in tab.values())
        note_erased(out, {*map(sha256_of, present), *(row.digest for row in rows if doomed & {*row.recordings})})
        delete_recordings(present)
        for files in sources_folder(out).glob("*/files"):
            remove_empty_folders(files)
        erase_rows(out)
    return len(present)


def erase_rows(out: Path) -> set[str]:
    """Blank the rows of the forgotten and of erased recordings, and return their places.

    A row stays while its recording does: it may be all that keeps a forgotten speaker's turn from being published.
    """
    if not (sheets := _copied_sheets(out)):
        return set()
    erased, register = erased_digests(out), load_register(CorpusFolder(out))
    if not erased and not register.forgotten:
        return set()
    forgotten = cache(lambda speaker: is_forgotten(register, speaker))

    def goes(row: _Mention) -> bool:
        if any(map(os.path.exists, row.recordings)) or not all(map(forgotten, row.heard)):
            return False
        return row.digest in erased or any(map(forgotten, row.heard + row.named))

    # The lines of a sheet that has changed since mean nothing; the next plan lists them again.
    sheets = [sheet for sheet in sheets if _is_unchanged(sheet)]
    places: set[str] = set()
    for sheet in sheets:
        doomed = {name: {line for line, row in tab.items() if goes(row)} for name, tab in sheet.tabs.items()}
        if any(doomed.values()):
            path = Path(os.fsdecode(sheet.path))
            starts = {name: list(tab) for name, tab in sheet.tabs.items()}
            rows = [sheet.tabs[name].pop(line) for name, lines in doomed.items() for line in lines]
            note_erased(out, {row.digest for row in rows})
            places.update(row.place for row in rows)
            blank_rows(path, doomed, starts)
            sheet.sha256 = sha256_of(path)
    write_whole(_list_of_rows(out), msgspec.msgpack.encode(sheets))
    return places


def note_rows(out: Path, casts: Sequence[Cast]) -> None:
    """List the rows of the sheets that are our copies."""
    sheets: dict[Path, _CopiedSheet] = {}
    for cast in casts:
        for sheet, row, speaker_is_key in _copied_rows(cast, sources_folder(out)):
            assert sheet.file
            if sheet.file not in sheets:
                sheets[sheet.file] = _CopiedSheet(os.fsencode(sheet.file), sha256_of(sheet.file))
            name = row.cells.get("speaker", "")
            tab = sheets[sheet.file].tabs.setdefault(sheet.tab, {})
            mention = tab.setdefault(row.line, _Mention(printable(row.place), row.digest))
            mention.recordings += [os.fsencode(cast.reading.listing.audio[file]) for file in row.files]
            if speaker_is_key and (person := cast.people.find(name)):
                mention.heard.append(Speaker(cast.scope, person.name))
            elif name:
                mention.named.append(Speaker(cast.scope, name))
    if sheets:
        write_whole(_list_of_rows(out), msgspec.msgpack.encode(list(sheets.values())))
    else:
        _list_of_rows(out).unlink(missing_ok=True)


def _copied_rows(cast: Cast, copies: Path) -> Iterator[tuple[Sheet, Row, bool]]:
    """Each with its sheet, and whether it is the row of one of this source's speakers."""
    speaker_rows = {id(row) for roster in cast.rosters for row in roster.rows}
    for sheet in cast.sheets:
        if sheet.file and sheet.file.is_relative_to(copies):
            yield from ((sheet, row, id(row) in speaker_rows) for row in sheet.rows)


def _is_unchanged(sheet: _CopiedSheet) -> bool:
    path = Path(os.fsdecode(sheet.path))
    return path.is_file() and sha256_of(path) == sheet.sha256


def _copied_sheets(out: Path) -> list[_CopiedSheet]:
    path = _list_of_rows(out)
    return msgspec.msgpack.decode(path.read_bytes(), type=list[_CopiedSheet]) if path.exists() else []


def _list_of_rows(out: Path) -> Path:
    return sources_folder(out) / "rows"
