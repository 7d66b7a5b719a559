"""Which sheets describe a source: those that the recipe names, and those that lie among its files."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from corpus.ingest.headers import find_columns
from corpus.ingest.kaldi import read_kaldi
from corpus.ingest.listing import Listing
from corpus.ingest.matching import FileIndex
from corpus.ingest.names import AUDIO, RECORD_FILES, SHEETS, suffix_of, without_audio_suffix
from corpus.ingest.sheets import EXTRA, Sheet, file_column, to_sheet
from corpus.ingest.tables import Table, read_tables
from corpus.speakers.vocabulary import TRAITS
from schemas.errors import AswatError
from schemas.recipe import Recipe
from schemas.records import Notice
from schemas.sources import Source

COMMON_VOICE = "Common Voice"
_LAYOUTS = {"audio_filepath": "NeMo", "file_name": "Hugging Face audiofolder"}  # by the header of the file column
_ABOUT_PEOPLE = {*TRAITS, "consent"}
_ABOUT_FILES = {*_ABOUT_PEOPLE, "speaker", "text", "label", "start", "offset", "channel", "speaker_1"}


@dataclass
class Sheets:
    of_files: list[Sheet] = field(default_factory=list)
    of_speakers: list[Table] = field(default_factory=list)  # their key column is chosen once the speakers are known


def find_sheets(listing: Listing, index: FileIndex, source: Source, recipe: Recipe, named: Collection[Path]) -> Sheets:
    sheets = Sheets()
    for path in named:
        _add_named(sheets, path, index, source, recipe)
    for name, path in _candidates(listing, named):
        if path.name == "wav.scp":
            if not named:
                sheets.of_files.append(read_kaldi(path.parent, name.removesuffix("wav.scp"), listing.notices))
            continue
        for table in read_tables(path, name, source.columns, recipe.limits.max_sheet_rows):
            sheet = _add(sheets, table, index, source, recipe, wanted=not named)
            if sheet and not any(
                index.find(path, sheet.folder) or index.outside(path, sheet.folder) for path in _paths(sheet)
            ):
                _refuse_unmatched(sheet, listing)
                sheets.of_files.remove(sheet)
            elif sheet is None and table not in sheets.of_speakers and _looks_meant(table, name):
                why = "the recipe names another" if named else "no column names a file or a speaker; see `columns`"
                listing.notices.append(Notice(table.name, "unused_sheet", why))
    return sheets


def _add_named(sheets: Sheets, path: Path, index: FileIndex, source: Source, recipe: Recipe) -> None:
    tables = read_tables(path, path.name, source.columns, recipe.limits.max_sheet_rows)
    added = [sheet for table in tables if (sheet := _add(sheets, table, index, source, recipe, wanted=True))]
    if not added:
        headers = ", ".join(tables[0].header[:12]) if tables else ""
        raise AswatError(
            (tables and tables[0].fault)
            or f"{path.name} needs a column of file names and one of speakers, texts or labels, but its headers are: "
            f"{headers or 'none'}. Name yours with `columns: {{path: ..., text: ...}}`, by number if it has no headers"
        )
    for sheet in added:
        sheet.named = True


def _add(sheets: Sheets, table: Table, index: FileIndex, source: Source, recipe: Recipe, wanted: bool) -> Sheet | None:
    fields = find_columns(table.header, source.columns).keys()
    column = file_column(table, source.columns, lambda cell: bool(index.find(cell, table.folder)))
    about_people = "path" not in fields and fields & _ABOUT_PEOPLE and not fields & {"text", "label"}
    if about_people and (column is None or ("speaker" in fields and _is_numbering(table, column))):
        sheets.of_speakers.append(table)
        return None
    # Whatever the recipe names, a refusal is never passed over.
    if column is None or not (wanted or "consent" in fields):
        return None
    if not fields & {*_ABOUT_FILES, "name"} and not recipe.privacy.columns and len(table.header) > 1:
        return None
    sheet = to_sheet(table, source.columns, ("path", column), recipe.privacy.columns)
    if len(table.header) > 1 and not any(name in _ABOUT_FILES or name.startswith(EXTRA) for name in sheet.headers):
        return None
    sheet.layout = COMMON_VOICE if "client_id" in table.header else _LAYOUTS.get(sheet.headers["path"], "sheet")
    if table.folder.suffix.lower() == ".parquet":
        sheet.layout = "Parquet"
    sheets.of_files.append(sheet)
    return sheet


def _is_numbering(table: Table, column: int) -> bool:
    """1, 2, 3 down the side of a speaker sheet may fit 1.wav, 2.wav, 3.wav by chance."""
    return all(cells[column] == str(number) for number, (_, cells) in enumerate(table.rows, 1))


def _paths(sheet: Sheet) -> Iterator[str]:
    return (row.cells["path"] for row in sheet.rows if "path" in row.cells)


def _refuse_unmatched(sheet: Sheet, listing: Listing) -> None:
    detail = f"none of its files is here, such as {next(_paths(sheet), 'one with a name')}"
    if "consent" in sheet.headers and sheet.rows:
        raise AswatError(f"{sheet.name} records consent, but {detail}; correct it, or name it under `exclude`")
    if sheet.rows:
        listing.notices.append(Notice(sheet.name, "unused_sheet", detail))


def _looks_meant(table: Table, name: str) -> bool:
    lists_audio = any(suffix_of(cell) in AUDIO for _, cells in table.rows[:5] for cell in cells)
    return lists_audio or (bool(table.rows) and suffix_of(name) not in (*RECORD_FILES, ".txt"))


def _candidates(listing: Listing, named: Collection[Path]) -> Iterator[tuple[str, Path]]:
    stems = {without_audio_suffix(name).rpartition("/")[2] for name in listing.audio}
    # A .txt or .json named after a recording is about that one alone; Excel's "Unicode Text" is a .txt too.
    own = [name for name in listing.others if suffix_of(name) in (".txt", ".json") and Path(name).stem not in stems]
    sheets = [name for name in listing.others if suffix_of(name) in SHEETS - {".json"} or name.endswith("wav.scp")]
    for name in sorted([*sheets, *islice(own, 100)]):
        path = Path(listing.others[name])
        # Common Voice's other sheets repeat validated.tsv, or list the clips that listeners did not accept.
        overruled = path.suffix == ".tsv" and path.stem in _COMMON_VOICE_SHEETS and path.with_stem("validated").exists()
        if path not in named and not overruled and path.is_file() and (name in sheets or path.stat().st_size < 10**9):
            yield name, path


_COMMON_VOICE_SHEETS = {
    *("train", "dev", "test", "other", "invalidated", "reported"),
    *("clip_durations", "validated_sentences", "unvalidated_sentences"),
}
