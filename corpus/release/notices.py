"""rejected.csv and flagged.csv, written so that a spreadsheet opens them and runs nothing."""

import csv
import io
import re
from collections.abc import Iterable
from pathlib import Path

from corpus.files import write_whole
from corpus.ingest.decoding import read_text
from schemas.errors import AswatError
from schemas.records import Notice

_HEADER = re.compile(r'"?source"?([,;\t])')
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")


def write_notices(path: Path, kind_header: str, notices: Iterable[Notice]) -> None:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["source", kind_header, "detail"])
    for notice in notices:
        cells = (notice.source, notice.kind, notice.detail)
        writer.writerow(f"'{cell}" if cell.startswith(_FORMULA_STARTS) else cell for cell in cells)
    write_whole(path, text.getvalue().encode("utf-8", "backslashreplace"))


def read_notices(path: Path) -> list[Notice]:
    """Also after a spreadsheet has saved the file in its own encoding and with its own separator."""
    text = read_text(path) if path.exists() else ""
    if not text:
        return []
    header = _HEADER.match(text)
    if not header:
        raise AswatError(f"{path} should begin with its headers, the first being source; mend or delete it")
    rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=header[1]))[1:]
    return [Notice(*(cell.removeprefix("'") for cell in [*row, "", ""][:3])) for row in rows if any(row[:3])]
