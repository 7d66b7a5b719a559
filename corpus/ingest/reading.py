"""Reading one source: its files, and all that its sheets, annotations and paths say of each."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from corpus.ingest.annotations.sidecars import Sidecars
from corpus.ingest.drafts import Draft, Drafter
from corpus.ingest.patterns import PathPattern
from corpus.ingest.sheets.finding import COMMON_VOICE, Sheets
from corpus.ingest.sheets.headers import field_of, find_columns, header_key
from corpus.ingest.sheets.joining import join_rows
from corpus.ingest.sheets.rows import DESCRIBING, EXTRA, Cells, Sheet
from corpus.ingest.sheets.tables import Table
from corpus.ingest.sources.listing import Listing
from corpus.ingest.sources.matching import FileIndex
from corpus.speakers.spelling import name_key
from corpus.speakers.vocabulary import TRAITS
from schemas.errors import Unusable
from schemas.recipe import Recipe
from schemas.records import Notice
from schemas.sources import Source

_FROM_PATHS = {*DESCRIBING, *TRAITS, "speaker_1", "speaker_2"}
# What Excel leaves of Arabic that it opened, or saved, in a one-byte encoding.
_GARBLED = re.compile(r"(?:[طظØÙ][\xa0-\xaa\xac-\xba\xbc-\xbf‚„…†‡ˆŠ]){2}|^\?{2,}(?: +\?+)*$")


@dataclass
class Reading:
    source: Source
    listing: Listing
    sheets: Sheets
    speaker_tables: list[Table]
    annotation_formats: Counter[str]
    drafts: dict[str, list[Draft]] = field(default_factory=dict)  # by the file's name
    rejected: dict[str, Notice] = field(default_factory=dict)


def read_source(
    source: Source, listing: Listing, recipe: Recipe, named_sheets: Collection[Path], speaker_tables: list[Table]
) -> Reading:
    index = FileIndex(listing)
    sheets = Sheets(listing, index, source, recipe, named_sheets)
    joined = join_rows(sheets.of_files, listing, index)
    if listing.manifest:
        listing.audio = {
            name: path for name, path in listing.audio.items() if name in joined.rows or name in joined.contested
        }
    sidecars = Sidecars(listing, index, source.tiers)
    paths = _path_fields(source, listing, recipe)
    describing = [sheet for sheet in sheets.of_files if any(DESCRIBING & row.cells.keys() for row in sheet.rows)]
    counts_from_zero = any(row.cells.get("channel") == "0" for sheet in sheets.of_files for row in sheet.rows)
    speaker_tables = speaker_tables + [table for table in sheets.of_speakers if table not in speaker_tables]
    listed = {key for table in speaker_tables for key in _speaker_keys(table, source)}
    drafter = Drafter(source, listing.notices, 0 if counts_from_zero else 1, listed)
    reading = Reading(source, listing, sheets, speaker_tables, +sidecars.formats)
    path_labels = {fields[0].get("label") for fields in paths.values()}
    for name, path in listing.audio.items():
        rows, annotation, readings = joined.rows.get(name, []), sidecars.of.get(name), paths.get(name, [])
        try:
            if len(readings) > 1:
                raise Unusable("ambiguous_path", _both(readings))
            if not rows and name in joined.contested:
                raise Unusable("ambiguous_row", joined.contested[name])
            fields = readings[0] if readings else {}
            described = source.keep_undescribed or rows or annotation or DESCRIBING & fields.keys()
            for kind, detail in _gaps(source, path, describing if not rows else [], fits=bool(readings)):
                if not described:
                    raise Unusable(kind, detail)
                if not (annotation and annotation.cues and kind == "no_row"):
                    listing.notices.append(Notice(name, kind, detail))
            reading.drafts[name] = _legible(drafter.drafts(name, path, rows, annotation, fields))
            label = rows[0].cells.get("label") if rows and "label" in fields else None
            if label and label != fields["label"] and label in path_labels:
                detail = f"{rows[0].place} says {label}, which is used; its path says {fields['label']}"
                listing.notices.append(Notice(name, "conflicting_label", detail))
        except Unusable as problem:
            reading.rejected[name] = Notice(name, problem.reason, problem.detail)
    return reading


def _speaker_keys(table: Table, source: Source) -> Iterator[str]:
    columns = find_columns(table.header, source.columns)
    indexes = columns.get("speaker", []) + columns.get("name", []) or columns.get("id", [])
    return (name_key(cells[index]) for _, cells in table.rows for index in indexes)


def _legible(drafts: list[Draft]) -> list[Draft]:
    garbled = [text for draft in drafts if _GARBLED.search(text := draft.cells.get("text", ""))]
    if len(garbled) > len(drafts) / 2:
        cause = "the file that holds it is damaged, or was once saved in the wrong encoding"
        raise Unusable("garbled_text", f"its text reads {garbled[0][:20]!r}: {cause}")
    return drafts


def _gaps(source: Source, path: str, sheets: list[Sheet], fits: bool) -> list[tuple[str, str]]:
    """What should have described a file and does not."""
    gaps: list[tuple[str, str]] = []
    if fits and not sheets:
        return gaps
    sheet = next((sheet for sheet in sheets if sheet.named or path.startswith(f"{sheet.folder}/")), None)
    sheet = sheet or next((sheet for sheet in sheets if sheet.is_layout), None)
    if sheet and sheet.layout == COMMON_VOICE:
        gaps.append(("not_validated", f"Common Voice does not list it in {sheet.name}"))
    elif sheet:
        gaps.append(("no_row", f"it has no row in {sheet.name}" + " or the other sheets" * (len(sheets) > 1)))
    if source.pattern and not fits:
        gaps.append(("pattern_mismatch", f"its path does not fit the pattern {source.pattern}"))
    return gaps


def _path_fields(source: Source, listing: Listing, recipe: Recipe) -> dict[str, list[Cells]]:
    if not source.pattern:
        return {}
    pattern = PathPattern(source.pattern)
    readings = pattern.read_all(listing.audio, recipe.labels)
    if not readings and listing.top_folder:
        whole = pattern.read_all((f"{listing.top_folder}/{name}" for name in listing.audio), recipe.labels)
        readings = {name.partition("/")[2]: found for name, found in whole.items()}
    kept = []
    for name in pattern.names:
        if (meaning := "speaker" if field_of(name) == "name" else field_of(name)) in _FROM_PATHS:
            kept.append((meaning, name))
        kept += [(EXTRA + extra, name) for extra in recipe.privacy.columns if header_key(extra) == header_key(name)]
    for found in readings.values():
        found[:] = [{str(key): fields[name] for key, name in kept} for fields in found]
    return readings


def _both(readings: list[Cells]) -> str:
    one, other = (", ".join(f"{key} {value}" for key, value in fields.items()) for fields in readings)
    return (
        f"the pattern reads it as {one}, or as {other}; list the labels in the recipe, or mark digits as {{speaker:d}}"
    )
