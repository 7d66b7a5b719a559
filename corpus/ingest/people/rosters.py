"""Speaker sheets: which sources each is about, and whose rows it holds."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from corpus.ingest.people.persons import People
from corpus.ingest.sheets.headers import without_numbers
from corpus.ingest.sheets.rows import Row, Sheet, speaker_column, to_sheet
from corpus.ingest.sheets.tables import Table
from corpus.speakers.spelling import name_key
from schemas.errors import AswatError
from schemas.sources import Source


@dataclass
class Roster:
    sheet: Sheet
    rows: list[Row]  # those that are about this source

    def names(self) -> set[str]:
        return {name_key(row.cells["speaker"]) for row in self.rows}


def read_roster(
    table: Table, source: Source, scope: str, everyone: Mapping[str, People], extras: Collection[str]
) -> Roster | None:
    """None if the table has no column of speakers."""
    own = without_numbers(source.columns)
    column = speaker_column(table, own, lambda cell: everyone[scope].find(cell) is not None)
    if column is None:
        return None
    sheet = to_sheet(table, own, ("speaker", column), extras)
    rows = [row for row in sheet.rows if "speaker" in row.cells]
    # A column called "source" may as well say "social media".
    scopes = {name_key(name) for name in everyone}
    if any(name_key(row.cells.get("source", "")) in scopes for row in rows):
        return Roster(sheet, [row for row in rows if name_key(row.cells.get("source", scope)) == name_key(scope)])
    for row in rows:
        row.cells.pop("source", None)
    return Roster(sheet, rows)


def check_claims(claims: Mapping[str, tuple[Row, set[str]]]) -> list[tuple[Row, str]]:
    """Rows that fit a speaker in each of several sources. One person's yes must not publish their namesake."""
    shared = []
    for row, scopes in claims.values():
        if len(scopes) > 1:
            detail = (
                f"{' and '.join(sorted(scopes))} each have a speaker {row.cells['speaker']}; give the sources one "
                "`name` if that is one person, or add a `source` column to the sheet"
            )
            if "consent" in row.cells:
                raise AswatError(f"{row.place}: {detail}")
            shared.append((row, detail))
    return shared
