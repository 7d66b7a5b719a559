"""Which marks Arabic spelling allows on each letter of a word."""

import re
from functools import cache, lru_cache

import numpy as np

from corpus.text.letters import ARTICLE, DAMMA, DAMMATAN, FATHA, FATHATAN, KASRA, KASRATAN, SHADDA, SUKUN, vowel_of
from corpus.text.model import CHOICES, Chances

_SHORT = (FATHA, DAMMA, KASRA)
_TANWIN = (FATHATAN, DAMMATAN, KASRATAN)
_RULED_OUT = 1e-9

_PREFIXES = re.compile("[وف]?[بكل]?")
_BEFORE_WASL = re.compile("[وف]?[بل]")


@lru_cache(maxsize=20_000)
def allowed_marks(letters: str, hamzas_typed: bool) -> Chances:
    """For each letter, 1 for each of CHOICES that it can carry.

    An alif that opens a word's stem can carry a vowel, as a hamza that the writer left out. Where the writer does type
    hamzas, the alif of كان or واحد is not taken for one.
    """
    article = ARTICLE.match(letters)
    lam = article.end() - 1 if article else None
    return np.array([_allowed(letters, index, lam, hamzas_typed) for index in range(len(letters))])


def _allowed(letters: str, index: int, lam: int | None, hamzas_typed: bool) -> Chances:
    letter, following, rest = letters[index], letters[index + 1 : index + 2], len(letters) - index - 1
    if (
        letter == "ا"
        and rest
        and (index in (0, lam and lam + 1) or (not hamzas_typed and _PREFIXES.fullmatch(letters[:index])))
    ):
        return _only("", *_SHORT, doubled=False)
    if letter in "اآى":
        return _only("")
    if letter == "إ" and rest:
        return _only(KASRA, doubled=False)
    if index == lam and following in "أإآ":
        return _only(SUKUN, *(() if following == "إ" else _SHORT))
    if index == lam and following == "ا":
        return _only(SUKUN, *_SHORT)
    if following == "ة":
        return _only(FATHA)
    if following in ("ا", "ى") and rest == 1:
        return _only(FATHA, *((SUKUN,) if letter == "و" else ()), *((FATHATAN,) if index else ()))
    if following == "ا":
        return _only(FATHA, KASRA) if _BEFORE_WASL.fullmatch(letters[: index + 1]) else _only(FATHA)
    if not rest:
        return _only("", SUKUN, *_SHORT, *_TANWIN)
    if not index:
        return _only(*_SHORT, doubled=False)
    return _only(SUKUN, *_SHORT)


@cache
def _only(*vowels: str, doubled: bool = True) -> Chances:
    allowed = {*vowels, *(vowel + SHADDA for vowel in vowels if vowel and doubled)}
    return np.array([1 if choice in allowed else _RULED_OUT for choice in CHOICES], np.float32)


def conventional(letters: str, marks: list[str]) -> list[str]:
    """Choose between a sukun and no mark, which sound alike: long vowels and the silent lam have none."""
    for index, mark in enumerate(marks):
        if index and mark in ("", SUKUN):
            letter = letters[index]
            if letter in "وي":
                marks[index] = SUKUN if vowel_of(marks[index - 1]) == FATHA else ""
            elif letter == "ل" and index + 1 < len(letters):
                marks[index] = "" if SHADDA in marks[index + 1] else SUKUN
    return marks
