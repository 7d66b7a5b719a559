"""Joining sheets' rows to the files that they name."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from corpus.ingest.names import composed
from corpus.ingest.sheets.rows import Row, Sheet
from corpus.ingest.sources.listing import Listing, is_audio
from corpus.ingest.sources.matching import FileIndex
from corpus.ingest.times import TIMES, milliseconds, span_of
from schemas.errors import Unusable
from schemas.records import Notice

NO_SUCH_FILE = " names no file here"


@dataclass
class Joined:
    rows: dict[str, list[Row]] = field(default_factory=dict)  # by the file's name
    contested: dict[str, str] = field(default_factory=dict)  # files that a row fits along with others, and why


def join_rows(sheets: Iterable[Sheet], listing: Listing, index: FileIndex) -> Joined:
    """Files that a row finds outside the source are added to the listing."""
    joined = Joined()
    for sheet in sheets:
        matched = []
        for row in sheet.rows:
            fits = row.files = _files_of(row, sheet, listing, index)
            if len(fits) == 1:
                joined.rows.setdefault(fits[0], []).append(row)
                matched.append((fits[0], row))
            elif fits:
                detail = f"{row.place}: {row.cells['path']} fits {' and '.join(fits[:4])}; give its folder or extension"
                listing.notices.append(Notice(row.place, "ambiguous_row", detail))
                if fits[0] not in joined.contested or fits[-1] not in joined.contested:
                    joined.contested |= dict.fromkeys(fits, detail)
            elif "path" in row.cells:
                listing.notices.append(Notice(row.cells["path"], "row_without_file", row.place + NO_SUCH_FILE))
            elif row.cells.keys() & {"text", "label"}:
                listing.notices.append(Notice(row.place, "row_without_file", "its file name is empty"))
        if sheet.headers.keys() & TIMES and not _times_are_within_files(sheet, matched, listing):
            for row in sheet.rows:
                row.cells = {name: value for name, value in row.cells.items() if name not in TIMES}
    return joined


def _files_of(row: Row, sheet: Sheet, listing: Listing, index: FileIndex) -> list[str]:
    if not (reference := row.cells.get("path")):
        return []
    hints = [composed(row.cells[name]) for name in ("speaker", "label") if name in row.cells]
    fits = index.find(reference, sheet.folder, hints)
    settled = fits and (not _points_away(reference) or listing.audio[fits[0]] == reference)
    if settled or not (path := file_outside(reference, sheet, listing)):
        return fits
    # A copied corpus still points to its original, which may be there too.
    if len(fits) == 1 and _size(Path(listing.audio[fits[0]])) == _size(path):
        return fits
    listing.audio[path.as_posix()] = str(path)
    return [path.as_posix()]


def file_outside(reference: str, sheet: Sheet, listing: Listing) -> Path | None:
    """The file that a manifest or a layout keeps elsewhere on this machine."""
    is_manifest = listing.manifest or sheet.is_layout or sheet.layout == "NeMo"
    # A sheet beside the recipe may serve several sources, each of which takes its own files only.
    if listing.is_copy or not (is_manifest or (_points_away(reference) and not sheet.named)):
        return None
    # Kaldi's paths start from the recipe's folder, two above data/train.
    for start in (sheet.folder, *sheet.folder.parents[: 2 if sheet.is_layout else 0]):
        path = start / reference.replace("\\", "/")
        with suppress(OSError, ValueError):  # a cell too long or too odd to be a path
            if path.is_file() and is_audio(str(path)) and not path.resolve().is_relative_to(listing.root):
                return path.resolve()
    return None


def _points_away(reference: str) -> bool:
    return reference.startswith(("/", "..")) or reference[1:2] == ":"


def _size(path: Path) -> int | None:
    return path.stat().st_size if path.exists() else None


def _times_are_within_files(sheet: Sheet, matched: list[tuple[str, Row]], listing: Listing) -> bool:
    """Not if they are a survey's clock times, or say where clips that are already cut came from."""
    timed = [(name, row) for name, row in matched if "start" in row.cells or "offset" in row.cells]
    if not any(milliseconds(row.cells.get("start") or row.cells["offset"]) is not None for _, row in timed):
        return False
    if sheet.layout == "NeMo" or len({name for name, _ in timed}) < len(timed):
        return True
    from corpus.audio.decode import probe

    spans = [(span_of(row.cells.get("start", ""), row.cells.get("end", "")), name) for name, row in timed]
    for (start, end), name in sorted(((span, name) for span, name in spans if span), reverse=True)[:3]:
        try:
            length = probe(listing.audio[name]).seconds * 1000
        except Unusable:
            continue
        return not (end > length + 100 and abs(end - start - length) < 0.25 * length)
    return True
