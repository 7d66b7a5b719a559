"""The Arabic alphabet and its marks."""

import re
from collections.abc import Sequence

FATHATAN, DAMMATAN, KASRATAN, FATHA, DAMMA, KASRA, SHADDA, SUKUN = map(chr, range(0x064B, 0x0653))
DAGGER_ALIF, LONG_KASRA, LONG_DAMMA = "\u0670", "\u0656", "\u0657"  # long vowels that have no letter

# Stands before each word that was spelled from digits, whose vowels are ours and not a person's.
SPELLED = "\x01"

# Ranges for character classes. The letters include those of dialects: گ چ پ ڤ ڨ ژ ڭ ݣ and their like.
LETTERS = "\u0621-\u063f\u0641-\u064a\u0671-\u06d3\u0750-\u077f"
MARKS = "\u064b-\u0652\u0656\u0657\u0670"

SUN_LETTERS = frozenset("تثدذرزسشصضطظلنچژ")
WITHOUT_HAMZA = str.maketrans("أإآ", "ااا")  # as many people type

WORD = re.compile(f"([{LETTERS}][{LETTERS}{MARKS}]*)")
_MARK = re.compile(f"[{MARKS}]")
_LETTER = re.compile(f"[{LETTERS}]")
# The article, after a conjunction or a preposition or both. Its lam ends the match.
ARTICLE = re.compile("[وف]?(?:[بك]?ال|لل)(?=..)")
DIALECT_ARTICLE = re.compile("[وف]?(?:[بكعه]?ال|لل)(?=..)")  # also after ع for على, and ه for هذا


def strip_marks(text: str) -> str:
    return _MARK.sub("", text)


def split_marks(word: str) -> tuple[str, list[str]]:
    """A word's letters, and the marks on each."""
    return strip_marks(word), _LETTER.split(word)[1:]


def join_marks(letters: str, marks: Sequence[str]) -> str:
    return "".join(map(str.__add__, letters, marks))


def vowel_of(marks: str) -> str:
    """The vowel, tanwin or sukun among one letter's marks."""
    return marks.replace(SHADDA, "")[:1]


def with_vowel(marks: str, vowel: str) -> str:
    """One letter's marks with another vowel, in Unicode's order: the vowel, then the shadda."""
    if SHADDA not in marks:
        return vowel
    return SHADDA if vowel == SUKUN else vowel + SHADDA
