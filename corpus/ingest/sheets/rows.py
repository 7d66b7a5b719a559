"""From a table's cells to rows of fields: about files, or about speakers."""

import hashlib
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from msgspec import Struct

from corpus.ingest.sheets.headers import OwnHeaders, find_columns, header_key, in_milliseconds
from corpus.ingest.sheets.tables import Table
from corpus.speakers.vocabulary import TRAITS, consent_in
from schemas.errors import AswatError

Cells = dict[str, str]  # by field, without the empty ones; a column that the recipe publishes is under EXTRA + name
EXTRA = "+"
DESCRIBING = frozenset({"speaker", "text", "label"})


class Row(Struct, gc=False):
    sheet: str
    line: int
    cells: Cells
    files: Sequence[str] = ()  # the names of the recordings that it fits, once it is joined

    @property
    def place(self) -> str:
        return f"{self.sheet}, line {self.line}"

    @property
    def digest(self) -> str:
        """What is kept of a row that was erased, to know it by when its sheet is fetched again."""
        return hashlib.sha256(
            ascii((self.sheet, self.cells.get("path"), self.cells.get("speaker"))).encode()
        ).hexdigest()


@dataclass
class Sheet:
    name: str
    folder: Path
    rows: list[Row]
    headers: dict[str, str]  # the header that each field was read from
    layout: str = "sheet"
    named: bool = False  # by the recipe, and not just found
    other_headers: list[str] = field(default_factory=list)
    file: Path | None = None  # None where a layout's reader put the rows together
    tab: str = ""

    @property
    def is_layout(self) -> bool:
        """A folder of lists, such as Kaldi's data/train. It is about the whole source, wherever in it it lies."""
        return self.file is None


def file_column(table: Table, own: OwnHeaders, names_a_file: Callable[[str], bool]) -> int | None:
    """The column that names recordings: by its header or, since people call it many things, by its cells."""
    columns = find_columns(table.header, own)
    candidates = columns.get("path", [])
    if not candidates:
        # A speaker sheet may well have a file for each name or number.
        taken = {index for name, indexes in columns.items() if name not in ("id", "name") for index in indexes}
        candidates = [index for index in range(len(table.header)) if index not in taken]
    hits = {index: _share(table, index, names_a_file) for index in candidates}
    best = max(hits, key=hits.__getitem__, default=None)
    return best if best is not None and ("path" in columns or hits[best] > 0.5) else None


def speaker_column(table: Table, own: OwnHeaders, names_a_speaker: Callable[[str], bool]) -> int | None:
    """A speaker sheet often has both an id and a name. The key is the one that the recordings go by."""
    columns = find_columns(table.header, own)
    likely = [index for name in ("speaker", "id", "name", "speaker_1") for index in columns.get(name, ())]
    taken = {index for indexes in columns.values() for index in indexes}
    hits = {index: _share(table, index, names_a_speaker) for index in range(len(table.header))}
    best = max(likely, key=hits.__getitem__, default=None)
    if best is not None and hits[best]:
        return best
    return next((index for index in hits if index not in taken and hits[index] > 0.5), best)


def to_sheet(table: Table, own: OwnHeaders, key: tuple[str, int], extras: Collection[str]) -> Sheet:
    """`key` is the field that the rows are about, and its column."""
    if table.fault:
        raise AswatError(table.fault)
    found = find_columns(table.header, own)
    columns = {name: rest for name, indexes in found.items() if (rest := [i for i in indexes if i != key[1]])}
    columns[key[0]] = [key[1]]
    if "speaker" not in columns and "name" in columns:
        columns["speaker"] = columns["name"]
    columns = {name: indexes for name, indexes in columns.items() if name not in ("id", "name")}
    for extra in extras:
        if indexes := [index for index, name in enumerate(table.header) if header_key(name) == header_key(extra)]:
            columns[EXTRA + extra] = indexes
    # Only a trait may be in either of two columns, as in Common Voice's variant and accents.
    columns = {name: indexes if name in (*TRAITS, "consent") else indexes[:1] for name, indexes in columns.items()}
    used = {index for name, indexes in columns.items() if not name.startswith(EXTRA) for index in indexes}
    return Sheet(
        table.name,
        table.folder,
        list(_rows(table, columns)),
        {name: table.header[indexes[0]] for name, indexes in columns.items()},
        other_headers=[name for index, name in enumerate(table.header) if name and index not in used],
        file=table.file,
        tab=table.tab,
    )


def _rows(table: Table, columns: dict[str, list[int]]) -> Iterator[Row]:
    places = [(name, index) for name, indexes in columns.items() if name != "consent" for index in reversed(indexes)]
    in_ms = [name for name in ("start", "end") if name in columns and in_milliseconds(table.header[columns[name][0]])]
    for line, values in table.rows:
        cells = {name: values[index] for name, index in places if values[index]}
        if "consent" in columns:
            cells["consent"] = _weakest([values[index] for index in columns["consent"]])
        for name in cells.keys() & in_ms:
            cells[name] += " ms"
        yield Row(table.name, line, cells)


def _weakest(answers: Sequence[str]) -> str:
    """Consent to record is not consent to publish: every such column must say yes."""
    return next((answer for answer in answers if not consent_in(answer)), answers[0])


def _share(table: Table, column: int, fits: Callable[[str], bool]) -> float:
    sample = [cells[column] for _, cells in table.rows[:: len(table.rows) // 200 + 1] if cells[column]]
    return sum(map(fits, sample)) / max(len(sample), 1)
