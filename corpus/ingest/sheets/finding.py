"""Which sheets describe a source: those that the recipe names, and those that lie among its files."""

from collections.abc import Collection, Iterator
from pathlib import Path

from corpus.ingest.layouts import READERS
from corpus.ingest.names import AUDIO, RECORD_FILES, SHEETS, suffix_of, without_audio_suffix
from corpus.ingest.sheets.headers import find_columns
from corpus.ingest.sheets.joining import file_outside
from corpus.ingest.sheets.rows import EXTRA, Sheet, file_column, to_sheet
from corpus.ingest.sheets.tables import Table, read_tables
from corpus.ingest.sources.listing import Listing
from corpus.ingest.sources.matching import FileIndex
from corpus.speakers.vocabulary import TRAITS
from schemas.errors import AswatError
from schemas.recipe import Recipe
from schemas.records import Notice
from schemas.sources import Source

COMMON_VOICE = "Common Voice"
# Beside validated.tsv, these repeat it, or list the clips that listeners did not accept.
_OVERRULED = {"train", "dev", "test", "other", "invalidated", "reported", "clip_durations"}
_LAYOUTS = {"audio_filepath": "NeMo", "file_name": "Hugging Face audiofolder"}  # by the header of the file column
_ABOUT_PEOPLE = {*TRAITS, "consent"}
_ABOUT_FILES = {*_ABOUT_PEOPLE, "speaker", "text", "label", "start", "offset", "channel", "speaker_1"}
_LONG_SHOTS = 100  # how many files that are seldom sheets are looked at


class Sheets:
    def __init__(
        self, listing: Listing, index: FileIndex, source: Source, recipe: Recipe, named: Collection[Path]
    ) -> None:
        self.of_files: list[Sheet] = []
        self.of_speakers: list[Table] = []  # their key column is chosen once the speakers are known
        self._listing, self._index, self._own = listing, index, source.columns
        self._extras, self._max_rows = recipe.privacy.columns, recipe.limits.max_sheet_rows
        for path in named:
            self._add_named(path)
        for name, path in _candidates(listing, named):
            if path.name not in READERS:
                for table in self._read_found(name, path):
                    self._add_found(table, overruled=bool(named), quietly=suffix_of(name) in (*RECORD_FILES, ".txt"))
            elif not named:
                self.of_files.append(READERS[path.name](path.parent, name.removesuffix(path.name), listing.notices))

    def _add_named(self, path: Path) -> None:
        tables = read_tables(path, path.name, self._own, self._max_rows)
        before = len(self.of_files)
        for table in tables:
            column = self._file_column(table)
            if len(tables) > 1 and self._is_about_people(table, column):
                self.of_speakers.append(table)
            elif column is not None and (sheet := self._sheet(table, column)):
                sheet.named = True
                self.of_files.append(sheet)
        if len(self.of_files) == before:
            headers = ", ".join(header for table in tables[:1] for header in table.header[:12]) or "none"
            raise AswatError(
                next((table.fault for table in tables if table.fault), None)
                or f"{path.name} needs a column of file names and one of speakers, texts or labels, but its headers "
                f"are: {headers}. Name yours with `columns: {{path: ..., text: ...}}`, by number if it has no headers"
            )

    def _read_found(self, name: str, path: Path) -> list[Table]:
        try:
            return read_tables(path, name, self._own, self._max_rows)
        except AswatError as error:
            if suffix_of(name) == ".txt":
                return []
            # It can't be passed over: it may be the one that records who refused.
            raise AswatError(f"{error}, or name it under the source's `exclude`") from error

    def _add_found(self, table: Table, overruled: bool, quietly: bool) -> None:
        column, has_consent = self._file_column(table), "consent" in find_columns(table.header, self._own)
        if self._is_about_people(table, column):
            self.of_speakers.append(table)
            return
        if column is None:
            why = "no column names files or speakers; name yours under `columns`"
        elif overruled and not has_consent:  # whatever the recipe names, a refusal is never passed over
            why = "the recipe names another"
        elif not (sheet := self._sheet(table, column)):
            why = "no column holds speakers, texts or labels; name yours under `columns`"
        elif self._has_files_here(sheet) or self._was_erased(sheet):
            self.of_files.append(sheet)
            return
        else:
            why = "none of the files that it names is here"
            if has_consent:
                raise AswatError(f"{table.name} records consent, but {why}; correct it, or name it under `exclude`")
        if table.rows and (not quietly or _names_recordings(table, column or 0)):
            self._listing.notices.append(Notice(table.name, "unused_sheet", why))

    def _file_column(self, table: Table) -> int | None:
        return file_column(table, self._own, lambda cell: len(self._index.find(cell, table.folder)) == 1)

    def _has_files_here(self, sheet: Sheet) -> bool:
        paths = (row.cells["path"] for row in sheet.rows if "path" in row.cells)
        return any(self._index.find(path, sheet.folder) or file_outside(path, sheet, self._listing) for path in paths)

    def _was_erased(self, sheet: Sheet) -> bool:
        """Its files are gone because it was a forgotten speaker's own sheet."""
        rows = [row for row in sheet.rows if "path" in row.cells]
        erased = self._listing.erased if self._listing.is_copy else ()
        return bool(erased) and (not rows or any(row.digest in erased for row in rows))

    def _is_about_people(self, table: Table, column: int | None) -> bool:
        fields = find_columns(table.header, self._own).keys()
        if "path" in fields or not (
            fields & _ABOUT_PEOPLE or (fields & {"speaker"} and column is None and self._extras)
        ):
            return False
        if column is None:
            return True
        # Speakers 1 to 5 fit 1.wav to 5.wav by chance; a sheet about files has a row for most of them.
        few = len(table.rows) < 0.6 * len(self._listing.audio)
        return few and not fields & {"text", "label"} and not _names_recordings(table, column)

    def _sheet(self, table: Table, column: int) -> Sheet | None:
        """None if it says nothing about its files. A bare list of them is a choice of files, and counts."""
        sheet = to_sheet(table, self._own, ("path", column), self._extras)
        if len(table.header) > 1 and not any(name in _ABOUT_FILES or name.startswith(EXTRA) for name in sheet.headers):
            return None
        sheet.layout = COMMON_VOICE if "client_id" in table.header else _LAYOUTS.get(sheet.headers["path"], "sheet")
        if table.folder.suffix.lower() == ".parquet":
            sheet.layout = "Parquet"
        return sheet


def _names_recordings(table: Table, column: int) -> bool:
    return any(suffix_of(cell) in AUDIO for _, cells in table.rows[:20] for cell in cells[column : column + 1])


def _candidates(listing: Listing, named: Collection[Path]) -> Iterator[tuple[str, Path]]:
    stems = {without_audio_suffix(name).rpartition("/")[2] for name in listing.audio} if listing.others else set()
    likely, unlikely = [], []
    for name in listing.others:
        suffix, file = suffix_of(name), name.rpartition("/")[2]
        if file in READERS:
            likely.append(name)
        # A file named after a recording is about that one alone. Excel's "Unicode Text" is a .txt.
        elif without_audio_suffix(file.rpartition(".")[0]) in stems:
            unlikely += [name] if suffix in SHEETS else []
        elif suffix in (".txt", ".json"):
            unlikely.append(name)
        elif suffix in SHEETS:
            likely.append(name)
    for name in sorted(likely + sorted(unlikely, key=lambda name: (name.count("/"), name))[:_LONG_SHOTS]):
        path = Path(listing.others[name])
        of_common_voice = path.suffix == ".tsv" and (path.stem in _OVERRULED or path.stem.endswith("_sentences"))
        if path not in named and path.is_file() and not (of_common_voice and path.with_stem("validated").exists()):
            yield name, path
