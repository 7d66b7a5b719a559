"""The last step of planning: drafts become utterances, with their speakers' traits and consent."""

from corpus.ingest.drafts import Draft
from corpus.ingest.names import composed
from corpus.ingest.people.persons import People, Person
from corpus.ingest.people.traits import UNKNOWN, Translator
from corpus.ingest.reading import Reading
from corpus.ingest.sheets.rows import EXTRA
from corpus.speakers.spelling import has_arabic
from corpus.speakers.vocabulary import TRAITS
from schemas.recipe import Recipe
from schemas.records import Speaker, Traits, Utterance


def finish_drafts(
    reading: Reading, scope: str, people: People, translator: Translator, recipe: Recipe
) -> dict[str, tuple[Utterance, ...]]:
    words = {composed(label): text for label, text in recipe.labels.items()}
    speakers = {id(person): Speaker(scope, person.name) for person in people.by_key.values()}
    nobody, extras = Person(), recipe.privacy.columns
    known: dict[tuple[object, ...], Traits] = {}  # a speaker's files mostly say the same

    def finish(name: str, draft: Draft) -> Utterance:
        person = people.add(draft.cells["speaker"]) if draft.cells["speaker"] else nobody
        given = draft.from_path | person.listed | draft.cells
        lines = [" ".join(line.split()) for line in given.get("text", "").splitlines() if line.strip()]
        text, label = " ".join(lines) or None, composed(given.get("label", "")) or None
        if draft.span and text in words and not label:  # an annotator marked the takes with their labels
            text, label = None, text
        key = (id(person), *map(draft.cells.get, TRAITS), *map(draft.from_path.get, TRAITS))
        if key not in known:
            known[key] = _traits(name, draft, person, translator)
        return Utterance(
            span_ms=draft.span,
            channel=draft.channel,
            speaker=speakers.get(id(person)),
            text=text or words.get(label or "") or None,
            buckwalter=reading.source.buckwalter and text is not None and not has_arabic(text),
            label=label,
            traits=known[key],
            consent=people.consents(person, draft.cells),
            consent_asked=people.asks_consent,
            lines=tuple(lines) if len(lines) > 1 else (),
            extra=tuple((column, given[EXTRA + column]) for column in extras if given.get(EXTRA + column)),
        )

    return {name: tuple(finish(name, draft) for draft in drafts) for name, drafts in reading.drafts.items()}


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
    if values["gender"] and len(person.genders) > 1:
        values["gender"] = None
    return Traits(**values)
