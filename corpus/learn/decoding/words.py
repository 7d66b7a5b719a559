"""What a lexicon and a language model make of a sentence as it is spelled out. Both beam searches ask here.

This is also the hybrid of the survey's figure 14. Any spelling may stand for itself, at the price of an unknown word,
of its letters, and of a penalty. So the lexicon's word is taken unless the sounds fit the letters better by that much.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from corpus.learn.language.lexicon import Lexicon
from corpus.learn.language.ngram import END, UNKNOWN_WORD, Gram, Ngram
from corpus.learn.units import SPACE, Spelling, words_of


class Weights(NamedTuple):
    language_weight: float = 0.5
    word_bonus: float = 0
    spelling_penalty: float = 0
    neural_share: float = 0.5


class Hypothesis(NamedTuple):
    words: tuple[str, ...]
    sound: float = 0  # the acoustic model's log probability
    language: float = 0  # all the rest of the score, weighted
    tokens: Spelling = ()  # where one string of tokens was chosen

    @property
    def score(self) -> float:
        return self.sound + self.language


class Prefix(NamedTuple):
    words: tuple[str, ...]
    letters: Spelling  # of the word under way
    context: Gram
    score: float  # of the finished words


@dataclass(frozen=True)
class Words:
    lexicon: Lexicon
    ngram: Ngram
    weights: Weights
    open: bool = False  # whether words outside the lexicon may be spelled

    @property
    def start(self) -> Prefix:
        return Prefix((), (), self.ngram.start, 0)

    def extended(self, prefix: Prefix, token: int) -> Iterator[Prefix]:
        """None if no word starts so; several if a space ends a word that sounds like others."""
        if token != SPACE:
            letters = (*prefix.letters, token)
            if self.open or letters in self._best_ahead:
                yield Prefix(prefix.words, letters, prefix.context, prefix.score)
        elif not prefix.letters:
            yield prefix
        elif known := self.lexicon.words.get(prefix.letters):
            yield from (self._after(prefix, word, word, 0) for word in known)
        elif self.open:
            word = self.lexicon.alphabet.read(prefix.letters)
            yield self._after(prefix, word, UNKNOWN_WORD, self._spelled(prefix.letters, True))

    def finished(self, prefix: Prefix, sound: float) -> Iterator[Hypothesis]:
        for whole in self.extended(prefix, SPACE):
            end = self.weights.language_weight * self.ngram.step(whole.context, END)[0]
            yield Hypothesis(whole.words, sound, whole.score + end)

    def promise(self, prefix: Prefix) -> float:
        """The score with a guess at the word under way, without which a beam would favour never ending a word."""
        return prefix.score + self._guess(prefix.letters) if prefix.letters else prefix.score

    def read(self, tokens: Sequence[int]) -> Hypothesis:
        """With no search. Phonemes are written as the commonest word that has them, if any does."""
        words = (self.lexicon.words.get(word) or [self.lexicon.alphabet.read(word)] for word in words_of(tokens))
        commonest = (max(alike, key=lambda word: self.ngram.step((), word)[0]) for alike in words)
        return Hypothesis(tuple(commonest), tokens=tuple(tokens))

    def judged(self, words: tuple[str, ...], sound: float) -> Hypothesis:
        """A whole sentence from a model that searches by itself."""
        language = self.weights.language_weight * sum(self.ngram.sentence_logs(words))
        return Hypothesis(words, sound, language + self.weights.word_bonus * len(words))

    def _after(self, prefix: Prefix, word: str, counted_as: str, extra: float) -> Prefix:
        log, context = self.ngram.step(prefix.context, counted_as)
        score = self.weights.language_weight * log + self.weights.word_bonus + extra
        return Prefix((*prefix.words, word), (), context, prefix.score + score)

    def _spelled(self, letters: Spelling, whole: bool) -> float:
        symbols = self.lexicon.alphabet.symbols
        logs = self.lexicon.spelling_model.sentence_logs(symbols[token] for token in letters)
        return self.weights.language_weight * sum(logs if whole else logs[:-1]) - self.weights.spelling_penalty

    @cached_property
    def _best_ahead(self) -> dict[Spelling, float]:
        return self.lexicon.best_ahead(self.ngram)

    @cached_property
    def _guess(self) -> Callable[[Spelling], float]:
        weight, unknown = self.weights.language_weight, self.ngram.step((), UNKNOWN_WORD)[0]

        @lru_cache(2**17)
        def guess(letters: Spelling) -> float:
            known = weight * self._best_ahead[letters] if letters in self._best_ahead else -math.inf
            spelled = weight * unknown + self._spelled(letters, False) if self.open else -math.inf
            return max(known, spelled) + self.weights.word_bonus

        return guess
