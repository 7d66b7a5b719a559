"""The marks that a person typed: whether they suffice, and how others are fitted around them."""

from corpus.text.guessing import Guess, guess_noun
from corpus.text.letters import (
    ARTICLE,
    DAMMA,
    FATHA,
    FATHATAN,
    KASRA,
    SHADDA,
    vowel_of,
    with_vowel,
)
from corpus.text.sentences import Word

_OFTEN_BARE = ("في", "ما", "لا", "يا", "الله")


def is_fully_vowelled(words: list[Word]) -> bool:
    """Then nothing is added: an ending that the person left off was not said."""
    return any(any(word.typed) for word in words) and all(
        word.letters in _OFTEN_BARE or (any(word.typed) and is_complete(word.letters, word.typed)) for word in words
    )


def is_complete(letters: str, marks: list[str]) -> bool:
    """Whether a reader needs no more marks, the ending aside. Long vowels and the article go without saying."""
    lam_end = article.end() if (article := ARTICLE.match(letters)) else 0
    for index, letter in enumerate(letters[:-1]):
        long_vowel = letter in "اآى" or (letter in "وي" and index > 0 and not marks[index])
        before_glide = letters[index + 1] in "وي" and not marks[index + 1] and (any(marks[:-1]) or letters == "في")
        before_one = letters[index + 1] in "اىة" or before_glide
        silent_lam = index + 1 == lam_end
        if not (vowel_of(marks[index]) or long_vowel or before_one or silent_lam or letter == "إ"):
            return False
    return True


def agrees(typed: list[str], marks: list[str]) -> bool:
    """Whether `marks` could be the same word. Endings may differ."""
    if not any(typed):
        return True
    return all(
        (SHADDA not in theirs or SHADDA in ours)
        and (index == len(typed) - 1 or not vowel_of(ours) or vowel_of(theirs) in ("", FATHATAN, vowel_of(ours)))
        for index, (theirs, ours) in enumerate(zip(typed, marks, strict=True))
    )


def merge(letters: str, typed: list[str], marks: list[str]) -> list[str]:
    """Typed marks stay. A shadda can gain its vowel, and a vowel its shadda, which people often leave out."""
    if not any(typed):
        return list(marks)
    merged = [
        theirs if vowel_of(theirs) and theirs + SHADDA != ours else with_vowel(theirs + ours, vowel_of(ours))
        for theirs, ours in zip(typed, marks, strict=True)
    ]
    for index in range(1, len(letters)):
        if FATHATAN in typed[index] and letters[index] in "اى":  # typed on the alif, it is not repeated before it
            merged[index - 1] = typed[index - 1] or with_vowel(merged[index - 1], "")
    return merged


def reread(letters: str, typed: list[str], guess: Guess) -> Guess:
    """Another reading of a word whose typed marks contradict the model's: as a noun, or as a passive verb."""
    if not ARTICLE.match(letters):
        noun = guess_noun(letters)
        if agrees(typed, noun.marks):
            return Guess([*noun.marks[:-1], with_vowel(noun.marks[-1], vowel_of(guess.marks[-1]))], noun.chances)
    marks = list(guess.marks)
    if len(letters) > 2 and vowel_of(typed[0]) == DAMMA and vowel_of(marks[-2]) in (FATHA, DAMMA, KASRA):
        if letters[0] in "يتنأ" and len(letters) > 3 and vowel_of(marks[-1]) != FATHA:
            marks[-2] = with_vowel(marks[-2], FATHA)
        elif vowel_of(marks[-1]) == FATHA:
            marks[-2] = with_vowel(marks[-2], KASRA)
    return Guess(marks, [min(guess.chances[0], 0.5), *guess.chances[1:]])
