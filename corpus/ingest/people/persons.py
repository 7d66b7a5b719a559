"""Who each speaker is: one name, their traits from every place that gives them, and whether they consented."""

from collections import Counter
from dataclasses import dataclass, field

from corpus.ingest.names import composed
from corpus.ingest.sheets.rows import Cells, Row
from corpus.ingest.sources.matching import number_in
from corpus.speakers.spelling import name_key
from corpus.speakers.vocabulary import consent_in
from schemas.records import Notice


@dataclass
class Person:
    spellings: Counter[str] = field(default_factory=Counter)
    rows: list[Row] = field(default_factory=list)  # in speaker sheets
    listed: Cells = field(default_factory=dict)  # what those rows say, traits in the vocabulary's words
    seen: dict[str, set[str]] = field(default_factory=dict)  # the traits that their files' rows and paths give
    answers: set[bool] = field(default_factory=set)

    @property
    def name(self) -> str:
        return min(self.spellings, key=lambda spelling: (-self.spellings[spelling], spelling))

    @property
    def genders(self) -> set[str]:
        return set(filter(None, (*self.seen.get("gender", ()), self.listed.get("gender"))))


class People:
    """The speakers of one scope."""

    def __init__(self) -> None:
        self.asks_consent = False  # some sheet has a consent column, so silence is a no
        self.by_key: dict[str, Person] = {}
        self._by_spelling: dict[str, Person] = {}
        self._by_number: dict[str, list[Person]] = {}

    def add(self, name: str) -> Person:
        if name not in self._by_spelling:
            key = name_key(name)
            if key not in self.by_key:
                self.by_key[key] = Person()
                if number := number_in(key):
                    self._by_number.setdefault(number, []).append(self.by_key[key])
            self._by_spelling[name] = self.by_key[key]
        return self._by_spelling[name]

    def find(self, name: str) -> Person | None:
        """Also 007 by the 7 that a spreadsheet made of it, if no one else has that number."""
        key = name_key(composed(name))
        numbered = self._by_number.get(number_in(key) or "", [])
        return self.by_key.get(key) or (numbered[0] if len(numbered) == 1 else None)

    def record_consent(self, person: Person | None, row: Row, notices: list[Notice]) -> None:
        if "consent" in row.cells:
            answer = consent_in(row.cells["consent"])
            if answer is None:
                detail = f"consent {row.cells['consent']!r} is not a plain yes, so it counts as no"
                notices.append(Notice(row.place, "unknown_value", detail))
            if person:
                person.answers.add(bool(answer))

    def consents(self, person: Person | None, cells: Cells) -> bool:
        answers = person.answers if person else set()
        if "consent" in cells:
            answers = answers | {bool(consent_in(cells["consent"]))}
        return answers == {True} if answers else not self.asks_consent
