"""Text as it is compared with what a recogniser heard."""

from functools import lru_cache

import regex

from corpus.text.profiles import fold

# Letters that dialects merge or that Whisper confuses. It misplaces spaces too, so they go.
_ALIKE = str.maketrans("صطضظذقحگڨڭݣچپڤڥژ", "ستدددكهككككجبففج", " ء")
_REPEATED = regex.compile(r"(.)\1+")


@lru_cache(maxsize=4096)
def letters_of(text: str) -> str:
    return _REPEATED.sub(r"\1", fold(text, "lenient").translate(_ALIKE))
