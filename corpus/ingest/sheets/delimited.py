"""Splitting CSV and TSV lines into cells, without losing rows to a stray quotation mark."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

Line = tuple[int, list[str]]  # counted from 1

DELIMITERS = "\t,;|؛"
_LONGEST_CELL = 200  # lines

csv.field_size_limit(2**31 - 1)  # the transcript of a long recording is over the default


def split_lines(lines: list[str], delimiter: str) -> Iterator[Line]:
    # Common Voice does not quote its cells, so a sentence's quotation marks are its own.
    verbatim = lines[0].startswith("client_id\t")
    width = 0
    numbered = enumerate(lines, 1)
    for number, line in numbered:
        if '"' not in line or (verbatim and '""' not in line):
            cells = line.split(delimiter)
        elif quoted := _quoted(lines[number - 1 : number - 1 + _LONGEST_CELL], delimiter, width):
            cells, more_lines = quoted
            list(islice(numbered, more_lines))
        else:
            cells = split_one(line, delimiter)
        width = max(width, len(cells))
        yield number, cells


def split_one(line: str, delimiter: str) -> list[str]:
    """One line alone. Marks that don't enclose a whole cell are part of its text."""
    mark = re.escape(delimiter)
    cells = re.findall(rf'(?: *"((?:[^"]|"")*)" *|([^{mark}]*)){mark}', line + delimiter)
    return [quoted.replace('""', '"') or plain for quoted, plain in cells]


def _quoted(lines: list[str], delimiter: str, width: int) -> tuple[list[str], int] | None:
    """The first row by the rules of CSV, and how many further lines it takes; None if it breaks the rules."""
    padding = delimiter != "\t"  # as in: a.wav, "one, two"
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=delimiter, strict=True, skipinitialspace=padding)
    try:
        cells = next(reader)
    except csv.Error:
        return None
    taken = lines[: reader.line_num]
    # Two stray marks on different rows look like one cell of many lines, but each of those lines is a whole row.
    if len(taken) > 1 and width > 1 and all(line.count(delimiter) >= width - 1 for line in taken if line):
        return None
    return cells, len(taken) - 1
