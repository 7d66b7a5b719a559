"""From drafts to utterances: every speaker is looked up across all sources and sheets."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from corpus.ingest.drafts import Draft, speaker_named
from corpus.ingest.headers import find_columns
from corpus.ingest.names import composed
from corpus.ingest.people import People, Person
from corpus.ingest.reading import Reading
from corpus.ingest.rosters import Roster, check_claims, read_roster
from corpus.ingest.sheets import EXTRA, Row
from corpus.ingest.tables import Table
from corpus.ingest.traits import UNKNOWN, Translator
from corpus.speakers.spelling import name_key
from corpus.speakers.vocabulary import TRAITS
from schemas.errors import AswatError
from schemas.recipe import Recipe
from schemas.records import Notice, Speaker, Traits, Utterance

_LASTING = ("gender", "age", "dialect", "condition")  # said on one of a speaker's rows, true of their others
_ARABIC = re.compile("[\u0621-\u064a]")


@dataclass
class Cast:
    """One source's speakers."""

    reading: Reading
    scope: str
    tables: list[Table]  # its speaker sheets
    rosters: list[Roster] = field(default_factory=list)


def cast_speakers(casts: list[Cast], recipe: Recipe) -> tuple[list[dict[str, tuple[Utterance, ...]]], list[Notice]]:
    """Each source's utterances by file, and notices about the speaker sheets."""
    everyone = {cast.scope: People() for cast in casts}
    notices: list[Notice] = []
    for cast in casts:
        _name_speakers(cast, everyone, recipe)
    claims: dict[str, tuple[Row, set[str]]] = {}
    translators = [_gather(cast, everyone[cast.scope], claims, notices) for cast in casts]
    notices += [Notice(row.place, "speaker_in_two_sources", detail) for row, detail in check_claims(claims)]
    notices += [
        Notice(row.place, "speaker_without_files", f"no recording is by {row.cells['speaker']}")
        for row, scopes in claims.values()
        if not scopes
    ]
    for people in everyone.values():
        rosters = (roster for cast in casts if everyone[cast.scope] is people for roster in cast.rosters)
        notices += _speaker_notices(people, has_sheet=any(roster.sheet.rows for roster in rosters))
    utterances = [
        _utterances(cast, everyone[cast.scope], translator, recipe)
        for cast, translator in zip(casts, translators, strict=True)
    ]
    return utterances, notices


def _drafts(cast: Cast) -> Iterator[tuple[str, Draft]]:
    return ((name, draft) for name, drafts in cast.reading.drafts.items() for draft in drafts)


def _name_speakers(cast: Cast, everyone: dict[str, People], recipe: Recipe) -> None:
    """Settle each draft's speaker, and read the speaker sheets, whose key column depends on those names."""
    people, source = everyone[cast.scope], cast.reading.source
    listed = {name_key(cell) for table in cast.tables for cell in _speaker_cells(table, cast)}
    for name, draft in _drafts(cast):
        named = speaker_named(draft.cells.get("speaker", "")) or speaker_named(draft.from_path.get("speaker", ""))
        speaker = named or source.speaker
        if draft.local_speaker and (
            source.annotated_speakers == "per_file" or name_key(draft.local_speaker) not in listed
        ):
            speaker = composed(f"{name}#{draft.local_speaker}")
        draft.cells["speaker"] = speaker or ""
        if speaker:
            people.add(speaker).spellings[speaker] += 1
    for table in cast.tables:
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


def _speaker_cells(table: Table, cast: Cast) -> Iterator[str]:
    columns = find_columns(table.header, cast.reading.source.columns)
    keys = columns.get("speaker") or columns.get("id") or columns.get("name") or []
    return (cells[index] for _, cells in table.rows for index in keys)


def _gather(cast: Cast, people: People, claims: dict[str, tuple[Row, set[str]]], notices: list[Notice]) -> Translator:
    """Tell each person what this source's sheets and paths say of them."""
    sheets = [*cast.reading.sheets.of_files, *(roster.sheet for roster in cast.rosters)]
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
                if value := translator.value(trait, draft.cells.get(trait) or draft.from_path.get(trait), name):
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
        if len(_genders(person)) > 1:
            yield Notice(person.name, "conflicting_rows", "this speaker is given two genders, so none is published")
        if has_sheet and not person.rows:
            left_out = "" if people.consents(person, {}) else ", so has not consented"
            yield Notice(person.name, "speaker_without_row", f"this speaker has no row in the speaker sheet{left_out}")


def _genders(person: Person) -> set[str]:
    return {*person.seen.get("gender", ()), person.listed.get("gender", UNKNOWN)} - {UNKNOWN}


def _utterances(cast: Cast, people: People, translator: Translator, recipe: Recipe) -> dict[str, tuple[Utterance, ...]]:
    words = {composed(label): text for label, text in recipe.labels.items()}
    speakers = {id(person): Speaker(cast.scope, person.name) for person in people.by_key.values()}
    nobody = Person()
    shared: dict[Traits, Traits] = {}

    def finish(name: str, draft: Draft) -> Utterance:
        person = people.add(draft.cells["speaker"]) if draft.cells["speaker"] else nobody
        given = draft.from_path | person.listed | draft.cells
        text, label = " ".join(given.get("text", "").split()) or None, composed(given.get("label", "")) or None
        if draft.span and text in words and not label:  # an annotator marked the takes with their labels
            text, label = None, text
        traits = _traits(name, draft, person, translator)
        return Utterance(
            span_ms=draft.span,
            channel=draft.channel,
            speaker=speakers.get(id(person)),
            text=text or words.get(label or "") or None,
            buckwalter=cast.reading.source.buckwalter and text is not None and not _ARABIC.search(text),
            label=label,
            traits=shared.setdefault(traits, traits),
            consent=people.consents(person, draft.cells),
            extra=tuple((key, given[EXTRA + key]) for key in recipe.privacy.columns if given.get(EXTRA + key)),
        )

    return {name: tuple(finish(name, draft) for draft in drafts) for name, drafts in cast.reading.drafts.items()}


def _traits(name: str, draft: Draft, person: Person, translator: Translator) -> Traits:
    """The file's row, else the speaker's, else the path, else the speaker's other files, else the recipe."""
    values: dict[str, str | None] = {}
    for trait in TRAITS:
        value = translator.value(trait, draft.cells.get(trait), name)
        if value is None:
            value = person.listed.get(trait)
        if value is None:
            value = translator.value(trait, draft.from_path.get(trait), name)
        if value is None and (seen := person.seen.get(trait)):
            value = next(iter(seen)) if len(seen) == 1 else UNKNOWN
        values["age_group" if trait == "age" else trait] = (
            translator.defaults.get(trait) if value is None else value or None
        )
    if values["gender"] and len(_genders(person)) > 1:
        values["gender"] = None
    return Traits(**values)
