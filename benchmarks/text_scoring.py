"""Error rates of vowelled text against a reference with the same letters."""

from collections.abc import Iterable
from typing import NamedTuple

from corpus.text.letters import DAMMA, FATHA, FATHATAN, KASRA, SUKUN, WORD, split_marks, with_vowel

_LONG_VOWEL_AFTER = {"ا": FATHA, "ى": FATHA, "و": DAMMA, "ي": KASRA}


class Rates(NamedTuple):
    der: float  # percent of Arabic letters
    wer: float  # percent of Arabic words


def error_rates(pairs: Iterable[tuple[str, str]], strict: bool = False, endings: bool = True) -> Rates:
    """Pairs of reference and guess. Without `endings`, the letter that carries a word's ending is not scored."""
    letter_count = wrong_letters = word_count = wrong_words = 0
    for reference, guess in pairs:
        for right, ours in zip(WORD.findall(reference), WORD.findall(guess), strict=True):
            (letters, expected), (our_letters, found) = split_marks(right), split_marks(ours)
            if letters != our_letters:
                raise ValueError(f"{ours} has other letters than {right}")
            if not strict:
                expected, found = as_heard(letters, expected), as_heard(letters, found)
            wrong = [a != b for a, b in zip(expected, found, strict=True)]
            if not endings:
                del wrong[-2 if letters[-1] in "اى" and FATHATAN in right else -1 :]
            letter_count, wrong_letters = letter_count + len(wrong), wrong_letters + sum(wrong)
            word_count, wrong_words = word_count + 1, wrong_words + any(wrong)
    return Rates(100 * wrong_letters / letter_count, 100 * wrong_words / word_count)


def as_heard(letters: str, marks: list[str]) -> list[str]:
    """One spelling for those that sound the same: sukun or no mark, a short vowel or none before its long one,
    tanwin on or before an alif, and any mark on a bare alif."""
    marks = [mark.replace(SUKUN, "") for mark in marks]
    for index in range(len(letters) - 1, -1, -1):
        if letters[index] in "اى" and index and FATHATAN in marks[index]:
            marks[index - 1 : index + 1] = [with_vowel(marks[index - 1], FATHATAN), ""]
        if letters[index] == "ا":
            marks[index] = ""
        if index and not marks[index] and letters[index] in _LONG_VOWEL_AFTER:
            marks[index - 1] = marks[index - 1].replace(_LONG_VOWEL_AFTER[letters[index]], "")
    return marks
