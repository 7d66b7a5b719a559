"""rejected.csv and flagged.csv, written so that a spreadsheet opens them and runs nothing."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path

from corpus.files import write_whole
from schemas.records import Notice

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
    if not path.exists():
        return []
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [Notice(*(cell.removeprefix("'") for cell in row[:3])) for row in list(csv.reader(file))[1:] if row]
