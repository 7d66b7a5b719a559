"""Emptying some rows of a sheet that is our own copy. Every other row keeps its text and its line number."""

import json
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from corpus.files import replacing, write_whole
from corpus.ingest.decoding import read_lines
from corpus.ingest.names import RECORD_FILES, WORKBOOKS, suffix_of
from corpus.ingest.sheets.workbooks import read_tabs


def blank_rows(path: Path, doomed: Mapping[str, Collection[int]], starts: Mapping[str, Sequence[int]]) -> None:
    """Both are by tab, which is "" outside a workbook. `starts` has the line on which each of its rows starts."""
    suffix = suffix_of(path.name)
    if suffix in WORKBOOKS:
        _blank_workbook(path, doomed)
    elif suffix == ".parquet":
        _blank_parquet(path, doomed[""])
    elif suffix in RECORD_FILES and (text := "\n".join(read_lines(path))).lstrip().startswith("["):
        records = enumerate(json.loads(text, parse_int=str, parse_float=str), 1)
        write_whole(path, json.dumps([None if number in doomed[""] else row for number, row in records]).encode())
    else:
        _blank_lines(path, doomed[""], set(starts[""]))


def _blank_lines(path: Path, doomed: Collection[int], starts: Collection[int]) -> None:
    lines, blanking = read_lines(path), False
    for number in range(1, len(lines) + 1):
        blanking = number in doomed if number in starts else blanking  # a quoted cell may run over several lines
        if blanking:
            lines[number - 1] = ""
    write_whole(path, "\n".join(lines).encode())


def _blank_parquet(path: Path, doomed: Collection[int]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with pq.ParquetFile(path) as file:
        table = file.read()
    schema = pa.schema([field.with_nullable(True) for field in table.schema], table.schema.metadata)
    # Through Python, since a dictionary column would keep the values that no row has any more.
    rows: list[dict[str, object]] = [{} if number in doomed else row for number, row in enumerate(table.to_pylist(), 1)]
    with replacing(path) as scratch:
        pq.write_table(pa.Table.from_pylist(rows, schema), scratch)


def _blank_workbook(path: Path, doomed: Mapping[str, Collection[int]]) -> None:
    """It becomes an .xlsx of text under its old name, which is fine: workbooks are read by their content."""
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    book = openpyxl.Workbook()
    book.remove(book.active)
    for tab in read_tabs(path, path.name, lambda rows: None):
        page = book.create_sheet(tab.name)
        page.sheet_state = "hidden" if tab.hidden else "visible"
        for number, cells in tab.lines:
            for column, text in enumerate(() if number in doomed.get(tab.name, ()) else cells, 1):
                if text:
                    page.cell(number, column, ILLEGAL_CHARACTERS_RE.sub(" ", text)).data_type = "s"  # not a formula
    with replacing(path) as scratch:
        book.save(scratch)
