"""Case and mood endings: putting them on, and taking them off as dialects and lone words do."""

import re

from corpus.text.letters import ARTICLE, DAMMA, FATHA, FATHATAN, KASRA, SHADDA, SUKUN, vowel_of, with_vowel
from corpus.text.sentences import Word

# Their last vowel belongs to the word, and is heard wherever they are.
KEEPS_LAST_VOWEL = re.compile("[وفل]?(?:هو|هي|و|ب|ل|ف|ك|اللهم)")
_PRONOUN = re.compile("(?<=...)(?:ها|هم|هما|هن|كم|نا|ه|ك)$")


def lacks_ending(letters: str, marks: list[str]) -> bool:
    return not vowel_of(marks[-1]) and (letters[-1] not in "اىويآ" or SHADDA in marks[-1])


def as_object(word: Word, marks: list[str]) -> list[str] | None:
    """A definite noun in the accusative, unless its letters leave that in doubt."""
    if not word.letters.startswith("ال") or word.letters.endswith(("ا", "ى", "و", "ي", "ين", "ان")):
        return None
    return [*marks[:-1], with_vowel(marks[-1], KASRA if word.letters.endswith("ات") else FATHA)]


def without_ending(letters: str, marks: list[str]) -> list[str]:
    if KEEPS_LAST_VOWEL.fullmatch(letters) or marks[-1] == SUKUN:
        return marks
    return [*marks[:-1], with_vowel(marks[-1], "")]


def as_in_dialect(letters: str, marks: list[str], before_his: str) -> list[str]:
    """Without the ending that hides before a pronoun too: كِتَابُهَا is كِتَابْهَا, and كِتَابِكَ is كِتَابَك."""
    plain = list(without_ending(letters, marks))
    pronoun = _PRONOUN.search(letters)
    if not pronoun or ARTICLE.match(letters):
        return plain
    last = pronoun.start() - 1
    ending, suffix = vowel_of(marks[last]), marks[last + 1]
    if ending not in (FATHA, DAMMA, KASRA) or SHADDA in suffix:
        return plain
    if pronoun[0] == "ه" and suffix in (DAMMA, KASRA):
        plain[last] = with_vowel(marks[last], before_his)
    elif pronoun[0] == "ك" and suffix == FATHA:
        plain[last] = with_vowel(marks[last], FATHA)
    elif len(pronoun[0]) > 1 and ending != FATHA and FATHATAN not in suffix and (pronoun[0], suffix) != ("كم", KASRA):
        # After two consonants the syllable needs a vowel, though not one that shows case.
        plain[last] = with_vowel(marks[last], FATHA if marks[last - 1] == SUKUN else SUKUN)
        if suffix == KASRA:
            plain[last + 1] = DAMMA
    return plain


def linking_vowel(word: Word, following: Word) -> str:
    """What a word that ends in a consonant takes before hamzat al-wasl."""
    if word.letters[-2:] == "من" and len(word.letters) < 4 and word.marks[-2] == KASRA and following.definite:
        return FATHA
    if word.letters.endswith("وا"):
        return DAMMA
    return DAMMA if word.letters[-2:] in ("هم", "كم", "تم") and word.marks[-2] in (DAMMA, KASRA) else KASRA
