"""The model's reading of a sentence, kept within what Arabic spelling allows."""

import re
from functools import lru_cache
from typing import NamedTuple

from corpus.text.letters import (
    ARTICLE,
    vowel_of,
)
from corpus.text.model import CHOICES, Chances, predict
from corpus.text.sentences import Sentence
from corpus.text.spelling import allowed_marks, tidy

_HAMZA_ON_ALIF = re.compile("[أإآ]")
MODE = ["v3", "v2"]


class Guess(NamedTuple):
    marks: list[str]
    chances: list[float]  # of each letter's marks


def guess_sentence(sentence: Sentence) -> list[Guess]:
    text, spans, end = sentence.unmarked, [], 0
    for gap, word in zip(sentence.gaps, sentence.words, strict=False):
        start = end + len(gap)
        end = start + len(word.letters)
        spans.append((start, end))
    hamzas_typed = bool(_HAMZA_ON_ALIF.search(text))
    chances = sum(predict(text, v, hamzas_typed) for v in MODE)
    return _decode(text, chances, spans)


@lru_cache(maxsize=4096)
def guess_alone(letters: str) -> Guess:
    """A word as it is said alone. With no context the model reads a past verb, so it is shown a noun or an order."""
    if ARTICLE.match(letters) or len(letters) < 3:
        return _within("", letters, "")
    return guess_noun(letters)


def guess_noun(letters: str) -> Guess:
    marks, chances = _within("", "ال" + letters, "")
    return Guess([vowel_of(marks[2]), *marks[3:]], chances[2:])


def _within(before: str, letters: str, after: str) -> Guess:
    text = before + letters + after
    chances = predict(text, "v3", True) + predict(text, "v2", True)
    return _decode(text, chances, [(len(before), len(before) + len(letters))])[0]


def _decode(text: str, chances: Chances, spans: list[tuple[int, int]]) -> list[Guess]:
    for start, end in spans:
        chances[start:end] *= allowed_marks(text[start:end])
    best = chances.argmax(axis=1)
    marks = [CHOICES[choice] for choice in best.tolist()]
    sure = (chances.max(axis=1) / chances.sum(axis=1)).tolist()
    return [Guess(tidy(text[start:end], marks[start:end]), sure[start:end]) for start, end in spans]
