"""Looking every speaker up, across all sources and sheets."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from corpus.ingest.drafts import Draft
from corpus.ingest.people.persons import People, Person
from corpus.ingest.people.rosters import Roster, check_claims, read_roster
from corpus.ingest.people.traits import UNKNOWN, Translator
from corpus.ingest.people.utterances import finish_drafts
from corpus.ingest.reading import Reading
from corpus.ingest.sheets.headers import find_columns
from corpus.ingest.sheets.rows import EXTRA, Row, Sheet
from corpus.speakers.vocabulary import TRAITS
from schemas.errors import AswatError
from schemas.recipe import Recipe
from schemas.records import Notice, Utterance

_LASTING = ("gender", "age", "dialect", "condition")  # said on one of a speaker's rows, true of their others


@dataclass
class Cast:
    """One source's speakers."""

    reading: Reading
    scope: str
    rosters: list[Roster] = field(default_factory=list)
    people: People = field(default_factory=People)  # shared by the sources of one scope

    @property
    def sheets(self) -> list[Sheet]:
        return [*self.reading.sheets.of_files, *(roster.sheet for roster in self.rosters)]


def cast_speakers(casts: list[Cast], recipe: Recipe) -> tuple[list[dict[str, tuple[Utterance, ...]]], list[Notice]]:
    """Each source's utterances by file, and notices about the speaker sheets."""
    everyone = {cast.scope: People() for cast in casts}
    notices: list[Notice] = []
    for cast in casts:
        cast.people = everyone[cast.scope]
        _name_speakers(cast, everyone, recipe)
    claims: dict[str, tuple[Row, set[str]]] = {}
    translators = [_gather(cast, claims, notices) for cast in casts]
    notices += [Notice(row.place, "speaker_in_two_sources", detail) for row, detail in check_claims(claims)]
    notices += [
        Notice(row.place, "speaker_without_files", f"no recording is by {row.cells['speaker']}")
        for row, scopes in claims.values()
        if not scopes
    ]
    for people in everyone.values():
        rosters = (roster for cast in casts if cast.people is people for roster in cast.rosters)
        notices += _speaker_notices(people, has_sheet=any(roster.sheet.rows for roster in rosters))
    utterances = [
        finish_drafts(cast.reading, cast.scope, cast.people, translator, recipe)
        for cast, translator in zip(casts, translators, strict=True)
    ]
    return utterances, notices


def _drafts(cast: Cast) -> Iterator[tuple[str, Draft]]:
    return ((name, draft) for name, drafts in cast.reading.drafts.items() for draft in drafts)


def _name_speakers(cast: Cast, everyone: dict[str, People], recipe: Recipe) -> None:
    """Settle each draft's speaker, and read the speaker sheets, whose key column depends on those names."""
    people, source = cast.people, cast.reading.source
    for _, draft in _drafts(cast):
        speaker = draft.owner or source.speaker
        draft.cells["speaker"] = speaker or ""
        if speaker:
            people.add(speaker).spellings[speaker] += 1
    for table in cast.reading.speaker_tables:
        if roster := read_roster(table, source, cast.scope, everyone, recipe.privacy.columns):
            cast.rosters.append(roster)
        elif table not in cast.reading.sheets.of_speakers or "consent" in find_columns(table.header, source.columns):
            headers = ", ".join(table.header[:12]) or "none"
            raise AswatError(
                f"{table.name} needs a column of speakers, but its headers are: {headers}. "
                "Name yours with `columns: {speaker: ...}`"
            )
        else:
            cast.reading.listing.notices.append(Notice(table.name, "unused_sheet", "no column names a speaker"))


def _gather(cast: Cast, claims: dict[str, tuple[Row, set[str]]], notices: list[Notice]) -> Translator:
    """Tell each person what this source's sheets and paths say of them."""
    people, sheets = cast.people, cast.sheets
    people.asks_consent |= any("consent" in sheet.headers for sheet in sheets)
    dialects = {row.cells.get("dialect", "") for sheet in sheets for row in sheet.rows}
    dialects |= {draft.from_path.get("dialect", "") for _, draft in _drafts(cast)}
    translator = Translator(cast.reading.source, dialects, notices)
    for row in (row for roster in cast.rosters for row in roster.rows):
        person = people.find(row.cells["speaker"])
        scopes = claims.setdefault(f"{row.place} {row.cells}", (row, set()))[1]
        people.record_consent(person, row, notices)
        if person:
            scopes.add(cast.scope)
            _list(person, row, translator, notices)
    # A refusal counts even on a row whose file is missing or rejected.
    for row in (row for sheet in cast.reading.sheets.of_files for row in sheet.rows):
        if "consent" in row.cells:
            people.record_consent(people.find(row.cells.get("speaker", "")), row, notices)
        for trait in row.cells.keys() & TRAITS:
            translator.value(trait, row.cells[trait], row.place)
    for name, draft in _drafts(cast):
        if speaker := draft.cells["speaker"]:
            person = people.add(speaker)
            if "consent" in draft.cells:
                person.answers.add(people.consents(None, draft.cells))
            for trait in _LASTING:
                raw = draft.cells.get(trait) or draft.from_path.get(trait)
                if raw and (value := translator.value(trait, raw, name)):
                    person.seen.setdefault(trait, set()).add(value)
    return translator


def _list(person: Person, row: Row, translator: Translator, notices: list[Notice]) -> None:
    for name, raw in row.cells.items():
        value = translator.value(name, raw, row.place) if name in TRAITS else raw if name.startswith(EXTRA) else None
        if value is not None and person.listed.setdefault(name, value) != value:
            detail = f"it disagrees with {person.rows[0].place} on {row.cells['speaker']}'s {name}, which is left empty"
            notices.append(Notice(row.place, "conflicting_rows", detail))
            person.listed[name] = UNKNOWN
    person.rows.append(row)


def _speaker_notices(people: People, has_sheet: bool) -> Iterator[Notice]:
    for person in people.by_key.values():
        if len(person.spellings) > 1:
            yield Notice(
                person.name, "speaker_spellings", f"taken for one person: {', '.join(sorted(person.spellings))}"
            )
        if len(person.genders) > 1:
            yield Notice(person.name, "conflicting_rows", "this speaker is given two genders, so none is published")
        if has_sheet and not person.rows:
            left_out = "" if people.consents(person, {}) else ", so has not consented"
            yield Notice(person.name, "speaker_without_row", f"this speaker has no row in the speaker sheet{left_out}")
