"""A transcript as it was spoken: cleaned, without tags, and with its numbers in words."""

import unicodedata

from corpus.text.cleaning import clean
from corpus.text.events import disarm_brackets, drop_events
from corpus.text.letters import SPELLED, strip_marks
from corpus.text.numbers import spell_numbers
from corpus.text.varieties import Variety, variety_of


def normalize(text: str, dialect: str | None = "msa", *, keep_marks: bool = False) -> str:
    """The words that were said, in one Unicode form. No letter is folded into another."""
    spoken = spoken_form(text, variety_of(dialect)).replace(SPELLED, "")
    return spoken if keep_marks else strip_marks(spoken)


def spoken_form(text: str, variety: Variety) -> str:
    """With the person's marks, and SPELLED before each word that stands for digits."""
    written = drop_events(clean(text))
    spoken = spell_numbers(written, variety)
    if spoken != written:
        spoken = unicodedata.normalize("NFC", " ".join(disarm_brackets(spoken).split()))
    return spoken if any(map(str.isalnum, spoken)) else ""
