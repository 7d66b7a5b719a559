"""One key for all the ways in which people spell a header or a vocabulary value."""

import re
import unicodedata

_LETTERS = str.maketrans("ةىیکٱ", "هييكا", "ـ'’")
_WORD = re.compile(r"[^\W_]+")


def fold(text: str) -> str:
    """Lower-case words without accents, hamzas, vowel marks, punctuation or the Arabic article."""
    plain = "".join(
        str(unicodedata.decimal(letter)) if letter.isdecimal() else letter
        for letter in unicodedata.normalize("NFKD", text).casefold().translate(_LETTERS)
        if unicodedata.category(letter) not in ("Mn", "Cf")
    )
    return " ".join(word.removeprefix("ال") if len(word) > 3 else word for word in _WORD.findall(plain))
