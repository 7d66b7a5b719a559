"""Turning what one source's sheets and paths say into the vocabulary, and reporting what is not in it."""

from collections.abc import Iterable

from corpus.ingest.recipes.errors import suggestion
from corpus.speakers.dialects import find_dialect
from corpus.speakers.spelling import name_key
from corpus.speakers.vocabulary import TRAITS, choices, is_blank, standard_value
from schemas.records import Notice
from schemas.sources import Source

UNKNOWN = ""  # something was said, but not understood: no default stands in for it


class Translator:
    def __init__(self, source: Source, dialects_named: Iterable[str], notices: list[Notice]) -> None:
        self._notices = notices
        self._beside = [dialect for name in {*dialects_named, source.dialect or ""} if (dialect := find_dialect(name))]
        # What a recipe says was written to be published, so a device or a condition of its own is kept.
        self._own = {
            (str(trait), name_key(value)): standard_value(trait, meaning) or meaning
            for trait, meanings in source.vocabulary.items()
            for value, meaning in meanings.items()
        }
        given = {trait: getattr(source, trait) for trait in TRAITS}
        self.defaults = {str(trait): standard_value(trait, value) or value for trait, value in given.items() if value}
        self._known: dict[tuple[str, str], str | None] = {}

    def value(self, trait: str, raw: str | None, place: str) -> str | None:
        """None where nothing is said. Each unknown value is reported once, at the first place that has it."""
        if not raw:
            return raw
        if (trait, raw) not in self._known:
            found = self._own.get((trait, name_key(raw))) or standard_value(trait, raw, self._beside)
            if not found and not is_blank(raw):
                found = UNKNOWN
                advice = f"{suggestion(raw, choices(trait))} (or say what it means under the source's `vocabulary`)"
                self._notices.append(Notice(place, "unknown_value", f"{trait} {raw!r} is left empty; {advice}"))
            self._known[trait, raw] = found
        return self._known[trait, raw]
