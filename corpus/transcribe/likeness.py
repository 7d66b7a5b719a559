"""Comparing a text with what a recogniser heard."""

from functools import lru_cache

import regex
from rapidfuzz.distance import Levenshtein

from corpus.text.profiles import fold

# Letters that dialects merge or that Whisper confuses. It misplaces spaces too, so they go.
_ALIKE = str.maketrans("صطضظذقحگڨڭݣچپڤڥژ", "ستدددكهككككجبففج", " ء")
_REPEATED = regex.compile(r"(.)\1+")
_PER_LETTER, _PER_EDIT = 0.5, 1.5  # half of what they would be if Whisper erred letter by letter
MISHEARD = -3.0  # the log-odds that Whisper skips a whole sentence, or writes something else for it


@lru_cache(maxsize=4096)
def letters_of(text: str) -> str:
    return _REPEATED.sub(r"\1", fold(text, "lenient").translate(_ALIKE))


def likeness(letters: str, heard: str) -> float:
    """The log-odds that what was heard is this text, and not some other. Both come from `letters_of`."""
    return _PER_LETTER * (len(letters) + len(heard)) - _PER_EDIT * Levenshtein.distance(letters, heard)
