"""A sheet's cells as the text that was typed, from CSV, TSV, Excel, JSON or Parquet."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from corpus.ingest.decoding import read_lines
from corpus.ingest.names import AUDIO, RECORD_FILES, WORKBOOKS, printable, suffix_of
from corpus.ingest.sheets.delimited import DELIMITERS, Line, split_lines, split_one
from corpus.ingest.sheets.headers import OwnHeaders, find_columns
from corpus.ingest.sheets.workbooks import read_tabs
from corpus.ingest.sources.embedded import parquet_records
from schemas.errors import AswatError

_HEADER_WITHIN = 30  # rows that are not empty


@dataclass
class Table:
    name: str
    file: Path
    header: list[str]
    rows: list[Line]
    fault: str | None = None  # why the rows can't be trusted; only an error once the table turns out to be wanted
    tab: str = ""

    @cached_property
    def folder(self) -> Path:
        return self.file.parent


def read_tables(path: Path, name: str, own: OwnHeaders, max_rows: int) -> list[Table]:
    """One table, or one for each tab of a workbook. A hidden tab is read only if it records consent."""
    suffix = suffix_of(path.name)
    if suffix in WORKBOOKS:
        return list(_from_workbook(name, path, own, max_rows))
    if suffix == ".parquet":
        records = list(enumerate(islice(parquet_records(path), max_rows + 1), 1))
        _check_size(name, len(records), max_rows)
        return [_from_records(name, path, records)]
    with path.open("rb") as file:
        _check_size(name, sum(block.count(b"\n") for block in iter(lambda: file.read(1 << 20), b"")) - 1, max_rows)
    lines = read_lines(path)
    if suffix in RECORD_FILES:
        return [_from_json(name, path, lines, own)]
    if any("\0" in line for line in lines[:5]):
        raise AswatError(f"{name} is not text in UTF-8, UTF-16 with a BOM or Windows-1256; save it as CSV UTF-8")
    top = list(islice(filter(str.strip, lines), _HEADER_WITHIN))
    delimiter = max(DELIMITERS, key=lambda mark: _fit([split_one(line, mark) for line in top], own))
    return [_below_header(name, path, list(split_lines(lines, delimiter)), own, delimiter)]


def _check_size(name: str, rows: int, max_rows: int) -> None:
    if rows > max_rows:
        raise AswatError(f"{name} has more than {max_rows:,} rows; if that is right, raise limits.max_sheet_rows")


def _header_score(cells: Sequence[str], own: OwnHeaders) -> tuple[int, bool]:
    names_a_file = any(suffix_of(cell.strip()) in AUDIO for cell in cells)
    return 0 if names_a_file else len(find_columns(cells, own)), sum(bool(cell.strip()) for cell in cells) > 1


def _fit(rows: list[list[str]], own: OwnHeaders) -> tuple[tuple[int, bool], int]:
    """How well a delimiter splits: by the header that it reveals, else by the rows that it divides."""
    return max((_header_score(row, own) for row in rows), default=(0, False)), sum(len(row) > 1 for row in rows)


def _below_header(name: str, path: Path, lines: list[Line], own: OwnHeaders, delimiter: str = "") -> Table:
    rows = [(number, cells) for number, raw in lines if any(cells := [cell.strip() for cell in raw])]
    if not rows:
        return Table(name, path, [], [])
    if own and all(column.isdecimal() for column in own.values()):
        header = [str(number + 1) for number in range(max(len(cells) for _, cells in rows))]
    else:
        at = max(range(len(rows[:_HEADER_WITHIN])), key=lambda index: _header_score(rows[index][1], own))
        header = rows[at][1]
        rows = [row for row in rows[at + 1 :] if row[1] != header]  # sheets that were pasted together repeat it
    table = Table(name, path, header, rows)
    for number, cells in rows:
        if any(cells[len(header) :]):
            table.fault = table.fault or (
                f"{name}, line {number}: {len(cells)} cells under {len(header)} headers; "
                f"put quotes around a cell that holds {delimiter!r}"
            )
        cells += [""] * (len(header) - len(cells))
    return table


def _from_workbook(name: str, path: Path, own: OwnHeaders, max_rows: int) -> Iterator[Table]:
    tabs = list(read_tabs(path, name, lambda rows: _check_size(name, rows, max_rows)))
    for tab in tabs:
        table = _below_header(f"{name} ({tab.name})" if len(tabs) > 1 else name, path, tab.lines, own)
        table.tab = tab.name
        if not tab.hidden or "consent" in find_columns(table.header, own):
            yield table


def _from_json(name: str, path: Path, lines: list[str], own: OwnHeaders) -> Table:
    decode = json.JSONDecoder(parse_int=str, parse_float=str).decode  # 1e3 and 1.50 stay as they were typed
    top = list(islice(filter(str.strip, lines), 5))
    is_array = bool(top) and top[0].lstrip().startswith("[")
    one_a_line = not is_array and any(line.startswith("{") and "}" in line for line in top)
    faults = []

    def records() -> Iterator[tuple[int, Any]]:
        for number, text in enumerate(lines if one_a_line else ["\n".join(lines)], 1):
            try:
                value = decode(text) if text.strip() else []
                yield from enumerate(value, 1) if isinstance(value, list) else [(number, value)]
            except json.JSONDecodeError as error:
                faults.append(f"{name}, line {number + error.lineno - 1}: not valid JSON ({error.msg})")

    table = _from_records(name, path, records())
    table.fault = next(iter(faults), None)
    if faults and not table.header:
        # Other programs' files are passed over, but a broken sheet must not be: it may record who refused.
        keys = list(dict.fromkeys(re.findall(r'"([^"\n]{1,200})"\s*:', "\n".join(lines[:1000]))))
        fields = find_columns(keys, own).keys()
        if fields & {"path", "speaker"} and len(fields & {"path", "speaker", "text", "consent"}) > 1:
            table.header = keys
    return table


def _from_records(name: str, path: Path, records: Iterable[tuple[int, Any]]) -> Table:
    header: dict[str, None] = {}
    rows = []
    for number, record in records:
        if isinstance(record, dict):
            header.update(dict.fromkeys(record))
            rows.append((number, [_text(record.get(key)).strip() for key in header]))
    for _, cells in rows:
        cells += [""] * (len(header) - len(cells))
    return Table(name, path, list(header), rows)


def _text(value: Any) -> str:
    if isinstance(value, dict):  # Hugging Face's {"path": ..., "bytes": null}
        return _text(value.get("path"))
    if value is None or value != value:  # NaN
        return ""
    return str(value).lower() if isinstance(value, bool) else printable(str(value))
