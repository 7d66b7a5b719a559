"""The cells of Excel and OpenDocument workbooks."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from corpus.ingest.sheets.delimited import Line
from schemas.errors import AswatError


class Tab(NamedTuple):
    name: str
    hidden: bool
    lines: list[Line]


def read_tabs(path: Path, shown_as: str, check_rows: Callable[[int], None]) -> Iterator[Tab]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    merges = path.suffix.lower() != ".ods"  # calamine does not read those of OpenDocument
    try:
        # Given a file and not a path, it goes by the content, and so reads an .xlsx that is named .xls.
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            for about in (about for about in workbook.sheets_metadata if about.typ == SheetTypeEnum.WorkSheet):
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=merges)
                check_rows(sheet.height - 1)
                rows = [[*map(_text, row)] for row in sheet.to_python(skip_empty_area=False)]
                # A speaker's name is often merged down the side of their rows.
                for (top, left), (bottom, _) in (merges and sheet.merged_cell_ranges) or ():
                    for row in rows[top + 1 : bottom + 1]:
                        row[left : left + 1] = rows[top][left : left + 1]
                yield Tab(about.name, about.visible != SheetVisibleEnum.Visible, list(enumerate(rows, 1)))
    except CalamineError as error:
        advice = "save it again, without a password"
        raise AswatError(f"{shown_as} is not a readable workbook ({error}); {advice}") from error


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)
