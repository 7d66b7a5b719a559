"""One key for all the ways in which people spell a header or a vocabulary value."""

import re
import unicodedata

_LETTERS = str.maketrans("ةىیکٱ", "هييكا", "ـ")
_DIGITS = str.maketrans("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹٫", "01234567890123456789.")
_ARABIC_LETTER = re.compile("[\u0621-\u064a]")
_WORD = re.compile(r"[^\W_]+")


def fold(text: str) -> str:
    """Lower-case words without accents, hamzas, vowel marks, punctuation or the Arabic article."""
    words = _WORD.findall(_bare(text).replace("'", "").replace("’", ""))
    return " ".join(word.removeprefix("ال") if len(word) > 3 else word for word in words)


def plain_digits(text: str) -> str:
    """Arabic and Persian digits and the Arabic decimal sign as ASCII."""
    return text if text.isascii() else text.translate(_DIGITS)


def has_arabic(text: str) -> bool:
    return bool(_ARABIC_LETTER.search(text))


def name_key(name: str) -> str:
    """Equal for one person's name or id typed twice. Gentler than `fold`: 007 is not 7, nor حسن الحسن."""
    # A leading apostrophe is how a spreadsheet is told that +964… or =x is text.
    return " ".join(_bare(name).split()).removeprefix("'")


def _bare(text: str) -> str:
    if text.isascii():
        return text.lower()
    letters = plain_digits(unicodedata.normalize("NFKD", text).casefold()).translate(_LETTERS)
    return "".join(letter for letter in letters if unicodedata.category(letter) not in ("Mn", "Cf"))
