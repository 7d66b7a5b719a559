"""The model's reading of a sentence or of a lone word, kept within what Arabic spelling allows."""

import math
import re
from functools import lru_cache
from typing import NamedTuple

from corpus.text.letters import ARTICLE, DAMMA, FATHA, FATHATAN, KASRA, SHADDA, SUKUN, vowel_of, with_vowel
from corpus.text.model import CHOICES, predict
from corpus.text.sentences import Sentence
from corpus.text.spelling import allowed_marks, conventional

_HAMZA_ON_ALIF = re.compile("[أإآ]")
_FINAL_ALIF = re.compile(r"\B[اى]\b")
_NONE, _SUKUN, _AN, _DOUBLED, _DOUBLED_AN = map(CHOICES.index, ("", SUKUN, FATHATAN, SHADDA, FATHATAN + SHADDA))
# اِفْتَحْ and اِسْتَخْدِمْ, but not اِسْتِخْدَام, the article, or اِسْم and اِبْن with a pronoun.
_SHAPED_AS_ORDER = re.compile("ا(?!ل|سم[يكه]|بن)[^اوي](?:[^اوي][^اوية]|[^ا]{2,3}[^اةىي])")


class Guess(NamedTuple):
    marks: list[str]
    chances: list[float]  # of each letter's marks

    @property
    def stem_chance(self) -> float:
        return math.prod(self.chances[:-1])


def guess_sentence(sentence: Sentence) -> list[Guess]:
    spans, end = [], 0
    for gap, word in zip(sentence.gaps, sentence.words, strict=False):
        start = end + len(gap)
        end = start + len(word.letters)
        spans.append((start, end))
    text = sentence.unmarked[:end]  # closing punctuation only misleads the model
    return _decode(text, spans, hamzas_typed=bool(_HAMZA_ON_ALIF.search(text)))


@lru_cache(maxsize=4096)
def guess_alone(letters: str) -> Guess:
    """With no context the model reads a past verb, which people rarely say alone. A noun or an order is likelier."""
    plain = _within("", letters)
    if ARTICLE.match(letters) or len(letters) < 3:
        return plain
    if order := guess_order(letters):
        return order
    noun = guess_noun(letters)
    is_adverb = letters[-1] == "ا" and FATHATAN in plain.marks[-2]
    is_longer_verb = len(letters) > 3 and plain.stem_chance * 0.8 > noun.stem_chance
    return plain if is_adverb or is_longer_verb else noun


def guess_noun(letters: str) -> Guess:
    """The word as the model reads it after the article."""
    marks, chances = _within("", "ال" + letters)
    first = vowel_of(marks[2]).replace(SUKUN, "") or {"ا": KASRA, "آ": ""}.get(letters[0], FATHA)
    return Guess([first, *marks[3:]], chances[2:])


def guess_order(letters: str) -> Guess | None:
    """The word as an imperative, if it is shaped like one. That is the jussive without its ت: لَا تَفْتَحْ, اِفْتَحْ."""
    if not _SHAPED_AS_ORDER.fullmatch(letters):
        return None
    jussive = _within("يا أخي لا ", "ت" + letters[1:])
    prefix, *stem = jussive.marks
    if stem[0] != SUKUN:
        return None
    if len(letters) > 4:
        first, stem[-2] = KASRA, with_vowel(stem[-2], KASRA)
    elif prefix == DAMMA and stem[1] == KASRA:
        first = FATHA  # أَغْلِقْ, typed without its hamza
    else:
        first = DAMMA if stem[1] == DAMMA else KASRA
    return Guess([first, *stem[:-1], "" if letters[-1] == "ي" else SUKUN], jussive.chances)


def _within(before: str, letters: str) -> Guess:
    text = before + letters
    return _decode(text, [(len(before), len(text))], hamzas_typed=True)[0]


def _decode(text: str, spans: list[tuple[int, int]], hamzas_typed: bool) -> list[Guess]:
    chances = predict(text)
    for alif in _FINAL_ALIF.finditer(text):  # tanwin is written on an alif as often as before it, where we put it
        before = chances[alif.start() - 1]
        moved = before * chances[alif.start(), _AN]
        before -= moved
        before[_AN] += moved[:_DOUBLED].sum()
        before[_DOUBLED_AN] += moved[_DOUBLED:].sum()
    # A sukun and no mark sound the same, so they are not rivals.
    silent = chances[:, [_NONE, _SUKUN]]
    chances[:, [_NONE, _SUKUN]] += 0.999 * silent[:, ::-1]
    for start, end in spans:
        chances[start:end] *= allowed_marks(text[start:end], hamzas_typed)
    marks = [CHOICES[choice] for choice in chances.argmax(axis=1).tolist()]
    sure = chances.max(axis=1).tolist()
    return [Guess(conventional(text[start:end], marks[start:end]), sure[start:end]) for start, end in spans]
