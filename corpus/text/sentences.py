"""A line of spoken text as its Arabic words and whatever stands between them."""

import re

from msgspec import Struct

from corpus.text.letters import ARTICLE, SPELLED, WORD, join_marks, split_marks
from schemas.records import Origin

PAUSE = re.compile("[.!?؟،,؛;:…]")


class Word(Struct):
    letters: str
    typed: list[str]  # the marks that a person put on each letter
    marks: list[str]  # the same, and what has been added
    spelled: bool = False  # it stands for digits
    opens: bool = False  # it is the first word after a pause
    closes: bool = False  # it is the last word before one
    filler: Origin | None = None  # what supplied the marks that were not typed
    confidence: float = 1.0
    phonemes: str | None = None  # where the user's lexicon gives them

    def __str__(self) -> str:
        return join_marks(self.letters, self.marks)

    @property
    def definite(self) -> bool:
        return bool(ARTICLE.match(self.letters))


class Sentence(Struct):
    words: list[Word]
    gaps: list[str]  # before each word and after the last: spaces, punctuation and foreign words

    def __str__(self) -> str:
        return self._around([str(word) for word in self.words])

    @property
    def unmarked(self) -> str:
        return self._around([word.letters for word in self.words])

    @property
    def source(self) -> Origin | None:
        sources = {word.filler for word in self.words if word.filler}
        if any(any(word.typed) for word in self.words):
            sources.add("person")
        return "mixed" if len(sources) > 1 else next(iter(sources), None)

    @property
    def confidence(self) -> float | None:
        return round(sum(word.confidence for word in self.words) / len(self.words), 3) if self.source else None

    def _around(self, words: list[str]) -> str:
        return "".join(map(str.__add__, self.gaps, [*words, ""]))


def parse(spoken: str) -> Sentence:
    parts = WORD.split(spoken)
    gaps, words = parts[::2], []
    pauses = [gap != " " and bool(PAUSE.search(gap)) for gap in gaps]
    pauses[0] = pauses[-1] = True
    for index, written in enumerate(parts[1::2]):
        letters, marks = split_marks(written)
        spelled = gaps[index].endswith(SPELLED)
        typed = [""] * len(letters) if spelled else list(marks)
        words.append(Word(letters, typed, marks, spelled, opens=pauses[index], closes=pauses[index + 1]))
    return Sentence(words, [gap.replace(SPELLED, "") for gap in gaps])
