"""IPA for a vowelled sentence: words joined in speech, and pausal forms before a pause."""

import regex

from corpus.text.endings import linking_vowel
from corpus.text.letters import WORD
from corpus.text.pronouncing import SHORT, is_vowel, pronounce
from corpus.text.sentences import Sentence, Word
from corpus.text.tables import Table
from corpus.text.varieties import Variety

_FOREIGN_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:['’-][\p{L}\p{N}][\p{L}\p{M}\p{N}]*)*")
_PHONE = regex.compile(r"(?:dʒ|tʃ|.\u0361.|.)[\p{Lm}\p{M}]*")


def to_phonemes(sentence: Sentence, variety: Variety, table: Table, pausal: bool = True) -> str:
    """A group of phones for each word. A foreign word stays as written, in ⟨angle brackets⟩."""
    spoken: list[list[str]] = []
    previous: Word | None = None  # the word that the next one joins, if any
    for index, gap in enumerate(sentence.gaps):
        if gap != " " and (foreign := _FOREIGN_WORD.findall(gap)):
            entries = (table.entries.get(word.lower()) for word in foreign)
            spoken += [[entry.phonemes if entry else f"⟨{word}⟩"] for word, entry in zip(foreign, entries, strict=True)]
            previous = None
        if index == len(sentence.words):
            break
        word = sentence.words[index]
        if word.phonemes:
            spoken.append(split_phones(word.phonemes))
        else:
            construct = _is_construct(sentence, index)
            phones, wasl = pronounce(str(word), variety, pausal and word.closes, construct)
            if wasl and (previous is None or word.opens):
                phones = ("ʔ", wasl, *phones)
            elif wasl and previous:
                phones = (*_join(spoken[-1], previous, word, wasl, variety), *phones)
            spoken.append(list(phones))
        previous = word
    return " ".join(map("".join, spoken))


def spoken_words(text: str) -> list[str]:
    """The words of a prepared text, one for each group of its phonemes."""
    parts = enumerate(WORD.split(text))
    return [word for index, part in parts for word in ([part] if index % 2 else _FOREIGN_WORD.findall(part))]


def split_phones(word: str) -> list[str]:
    return _PHONE.findall(word)


def _is_construct(sentence: Sentence, index: int) -> bool:
    word = sentence.words[index]
    if word.letters[-1] != "ة" or word.closes or word.definite or word.spelled:
        return False
    return sentence.gaps[index + 1] == " " and sentence.words[index + 1].letters.startswith("ال")


def _join(before: list[str], previous: Word, word: Word, wasl: str, variety: Variety) -> tuple[str, ...]:
    """Hamzat al-wasl is dropped. This mends the phones before it, and returns any that the word gains."""
    if is_vowel(before[-1]):
        before[-1] = before[-1].removesuffix("ː")
    elif not variety.standard:
        return (wasl,)
    else:
        before.append(SHORT[linking_vowel(previous, word)])
    return ()
