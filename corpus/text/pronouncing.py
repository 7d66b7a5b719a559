"""The phones of one vowelled word, before its neighbours have any effect on it."""

import re
from functools import lru_cache
from typing import NamedTuple

from corpus.text.endings import KEEPS_LAST_VOWEL
from corpus.text.letters import (
    DAGGER_ALIF,
    DAMMA,
    DAMMATAN,
    DIALECT_ARTICLE,
    FATHA,
    FATHATAN,
    KASRA,
    KASRATAN,
    LONG_DAMMA,
    LONG_KASRA,
    SHADDA,
    SUKUN,
    SUN_LETTERS,
    split_marks,
    strip_marks,
    vowel_of,
    with_vowel,
)
from corpus.text.quranic import UNWRITTEN_ALIF
from corpus.text.sounds import Sounds, letter_sounds, sounds_of
from corpus.text.varieties import Variety

SHORT = {FATHA: "a", DAMMA: "u", KASRA: "i"}
_AFTER_CONSONANT = {mark: (vowel,) for mark, vowel in SHORT.items()} | {
    FATHATAN: ("a", "n"),
    DAMMATAN: ("u", "n"),
    KASRATAN: ("i", "n"),
}
_LONG_MARKS = {DAGGER_ALIF: "aː", LONG_DAMMA: "uː", LONG_KASRA: "iː"}
_GLIDES = {"و": "u", "ي": "i", "ى": "i"}
# The first group is a letter that is written and never said: مائة, أولئك, عمرو.
_SILENT = re.compile(".*م(ا)ئ(?:ة|ه|تا|تان|تي|تين)|[وف]?[بل]?أ(و)(?:لئكم?|لاء|لو|لات)|[وفبل]?عمر(و)")
_PREFIXES = re.compile("[وف]?[بكلعه]?(?:ال|ل)?")
_BEFORE_WASL = re.compile("[وف]?[بكلعه]?|ت")
_GOD = re.compile("[وف]?(?:[بتأآ]?ال|ل)لهم?")


class Pronunciation(NamedTuple):
    phones: tuple[str, ...]
    wasl: str  # the vowel that hamzat al-wasl takes after a pause; empty if the word has none


def is_vowel(phone: str) -> bool:
    return phone[0] in "aiueoə"


@lru_cache(maxsize=50_000)
def pronounce(vowelled: str, variety: Variety, pausal: bool, construct: bool) -> Pronunciation:
    """`construct` says that the word is the first of a genitive pair, where ة is t with or without an ending."""
    sounds = sounds_of(variety)
    letters, marks = _spell_out(*split_marks(vowelled))
    consonants = letter_sounds(strip_marks(vowelled), variety)
    if not set(letters) <= {*consonants, *"اآ"}:  # a word of Kurdish or Urdu, say
        return Pronunciation((f"⟨{strip_marks(vowelled)}⟩",), "")
    if pausal:
        _pause(letters, marks, sounds)
    wasl = _opening_wasl(letters, marks, sounds)
    # In a dialect a closing ه, the pronoun or a ة without its dots, is only its vowel.
    silent_ha = len(letters) - 1 if variety.lineage and not variety.standard and letters[3:].endswith("ه") else None
    phones: list[str] = []
    for index, (letter, mark) in enumerate(zip(letters, marks, strict=True)):
        last = phones[-1] if phones else ""
        bare = mark in ("", SUKUN)
        if index == 0 and wasl:
            continue
        if letter == "ا" and (index == 0 or (vowel_of(mark) in SHORT and _PREFIXES.fullmatch(letters[:index]))):
            phones += ["ʔ", SHORT.get(vowel_of(mark), "a")]  # a hamza that the writer left out
        elif letter == "ا" or (letter == "ى" and last != "i" and vowel_of(mark) not in SHORT and SHADDA not in mark):
            if not _is_silent_alif(letters, marks, index):
                _lengthen(phones, "a")
            elif not marks[index - 1] and index + 1 < len(letters):  # a prefix whose vowel was left out
                phones.append("i" if letters[index - 1] in "بل" else "a")
        elif index == silent_ha and bare and last in ("a", "u"):
            continue
        elif letter == "آ":
            phones += ["ʔ", "aː"]
        elif letter == "ة" and bare:
            if last in ("", "a") or not is_vowel(last):
                phones[len(phones) - (last == "a") :] = [sounds.construct_vowel if construct else "a"]
            phones += ["t"] * construct
        elif letter in _GLIDES and bare and _is_long_vowel(letters, marks, index, last):
            _lengthen(phones, _GLIDES[letter])
        elif letter in _GLIDES and bare and last == "a":
            diphthong = sounds.aw if letter == "و" else sounds.ay
            phones[-1:] = [diphthong] if diphthong.endswith("ː") else list(diphthong)
        elif letter in _GLIDES and SHADDA in mark and last == _GLIDES[letter]:
            _lengthen(phones, last)  # ـِيَّة is iːja, and at the end of a word the glide is lost
            if vowel_of(mark) or index + 1 < len(letters):
                phones += [consonants[letter], *_vowel(letter, mark)]
        else:
            doubled = SHADDA in mark and index > 0
            phones += [consonants[letter]] * (1 + doubled) + _vowel(letter, mark)
    return Pronunciation(tuple(phones), wasl)


def _vowel(letter: str, mark: str) -> list[str]:
    if mark and mark[-1] in _LONG_MARKS:
        return [_LONG_MARKS[mark[-1]]]
    return list(_AFTER_CONSONANT.get(vowel_of(mark), "i" if letter == "إ" else ""))


def _lengthen(phones: list[str], vowel: str) -> None:
    if phones and is_vowel(phones[-1]):
        phones.pop()
    phones.append(vowel + "ː")


def _spell_out(letters: str, marks: list[str]) -> tuple[str, list[str]]:
    """Respell a word as it is said: unwritten alifs in, silent letters out, and the article assimilated."""
    if unwritten := UNWRITTEN_ALIF.match(letters):
        at = unwritten.end() - 1
        if _GOD.fullmatch(letters):
            marks[at] = SHADDA + DAGGER_ALIF
        elif vowel_of(marks[at]) in ("", FATHA):
            marks[at] += DAGGER_ALIF
    if letters[-1] in "اى" and FATHATAN in marks[-1] and len(letters) > 1:
        marks[-2:] = [with_vowel(marks[-2] + marks[-1], FATHATAN), ""]
    silent = _SILENT.fullmatch(letters)
    if silent and silent.lastindex and not marks[at := silent.start(silent.lastindex)]:
        if letters[at] == "ا":
            marks[at - 1] = KASRA
        if letters[at - 3 : at] != "عمر" or marks[at - 2] in ("", SUKUN):
            letters, marks = letters[:at] + letters[at + 1 :], marks[:at] + marks[at + 1 :]
    article = DIALECT_ARTICLE.match(letters) or re.match("[أآ]ل(?=..)", letters)
    if article and marks[lam := article.end() - 1] in ("", SUKUN):
        following = marks[lam + 1]
        if SHADDA in following or (letters[lam + 1] in SUN_LETTERS and not marks[lam] and letters[0] not in "أآ"):
            # The lam becomes the first half of the doubled letter.
            marks[lam : lam + 2] = [SUKUN, following.replace(SHADDA, "")]
            letters = letters[:lam] + letters[lam + 1] + letters[lam + 1 :]
        else:
            marks[lam] = SUKUN
    return letters, marks


def _pause(letters: str, marks: list[str], sounds: Sounds) -> None:
    if letters[-1] in "اى" and len(letters) > 1:
        if FATHATAN in marks[-2] and (letters[-1] == "ى" or not sounds.pausal_an):
            marks[-2] = with_vowel(marks[-2], FATHA)
    elif FATHATAN in marks[-1] and letters[-1] != "ة":  # مَسَاءً
        marks[-1] = marks[-1] if sounds.pausal_an else DAGGER_ALIF
    elif len(letters) > 1 and not KEEPS_LAST_VOWEL.fullmatch(letters) and DAGGER_ALIF not in marks[-1]:
        marks[-1] = with_vowel(marks[-1], "")


def _opening_wasl(letters: str, marks: list[str], sounds: Sounds) -> str:
    if letters[0] != "ا" or len(letters) < 3:
        return ""
    vowel = SHORT.get(vowel_of(marks[0]), "")
    closed = (marks[1] in ("", SUKUN) and letters[1] not in "اوي") or SHADDA in marks[1]
    if _has_article(letters, marks, 0) or (letters[1] == "ل" and (closed or letters[2] == "ا")):
        if letters[1] == "ل" != letters[2] and letters[2] in SUN_LETTERS and marks[1] == SUKUN:  # اِلْتَقَى has no article
            return vowel or "i"
        return "a" if letters in ("الله", "اللهم") else vowel or sounds.article_vowel
    if closed and vowel != "a":
        return vowel or ("u" if vowel_of(marks[2]) == DAMMA and not letters.startswith(("ابن", "اسم")) else "i")
    return ""


def _is_silent_alif(letters: str, marks: list[str], index: int) -> bool:
    before = marks[index - 1] if index else ""
    if FATHATAN in before or vowel_of(before) == KASRA:
        return True
    if index + 1 == len(letters):  # كَتَبُوا
        return letters[index] == "ا" and letters[index - 1] == "و" and before in ("", SUKUN) and index > 1
    if index + 2 == len(letters) or not _BEFORE_WASL.fullmatch(letters[:index]) or letters[index:].startswith("احد"):
        return False
    following = marks[index + 1]
    if letters[index + 1] == "ل" and following == KASRA:  # وَالِاتِّحَاد, but not وَالِد
        return letters[index + 2] == "ا"
    if letters[index - 1] in "بلعهت" and before == FATHA:  # a long vowel, except in a dialect's عَالْبَاب and in تَاللَّه
        return letters[index - 1] in "عهت" and _has_article(letters, marks, index) and len(letters) > index + 3
    # A doubled letter near the end follows a long vowel, as in كَافَّة.
    return following == SUKUN or (SHADDA in following and len(letters) > index + 3)


def _has_article(letters: str, marks: list[str], alif: int) -> bool:
    """Once the word is respelled, the article is a lam or the first half of a doubled letter."""
    return marks[alif + 1] == SUKUN and letters[alif + 1] in ("ل", letters[alif + 2])


def _is_long_vowel(letters: str, marks: list[str], index: int, last: str) -> bool:
    """Whether an unvowelled و or ي is a long vowel, and not a glide."""
    if index == 0 or not last:
        return False
    following = letters[index + 1 : index + 2]
    if following in ("ا", "ى", "ة") and not (letters[index:] == "وا" and marks[-1] in ("", SUKUN)):
        return False  # its fatha was left out
    if is_vowel(last):
        return last == _GLIDES[letters[index]]
    return marks[index - 1] != SUKUN and not (marks[index] and following)
