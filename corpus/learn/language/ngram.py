"""A back-off n-gram model, held as an ARPA file holds it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

START, END, UNKNOWN_WORD = "<s>", "</s>", "<unk>"
NEVER = -99 * math.log(10)  # ARPA's stand-in for the log of zero
Gram = tuple[str, ...]


class LanguageModel(Protocol):
    def word_logs(self, sentences: Sequence[Sequence[str]]) -> list[list[float]]:
        """The log probability of each word of each sentence, and of its end."""


@dataclass(frozen=True)
class Ngram:
    logs: dict[Gram, float]  # of the last word, after the others
    backoffs: dict[Gram, float]  # what is added when a context has no entry for the next word

    @cached_property
    def order(self) -> int:
        return max(map(len, self.logs))

    @cached_property
    def vocabulary(self) -> list[str]:
        return sorted({gram[0] for gram in self.logs if len(gram) == 1} - {START, END, UNKNOWN_WORD})

    @cached_property
    def contexts(self) -> set[Gram]:
        return {gram[:-1] for gram in self.logs} | self.backoffs.keys()

    @property
    def start(self) -> Gram:
        return self.shortened((START,))

    def shortened(self, history: Gram) -> Gram:
        """As much of a history's end as makes any difference."""
        while history not in self.contexts:
            history = history[1:]
        return history

    def step(self, context: Gram, word: str) -> tuple[float, Gram]:
        """A word's log probability, and the context after it."""
        if (word,) not in self.logs:
            word = UNKNOWN_WORD
        gram, total = (*context, word), 0.0
        while gram and gram not in self.logs:
            total += self.backoffs.get(gram[:-1], 0)
            gram = gram[1:]
        return total + self.logs.get(gram, NEVER), self.shortened((*context, word))

    def word_logs(self, sentences: Sequence[Sequence[str]]) -> list[list[float]]:
        return list(map(self.sentence_logs, sentences))

    def sentence_logs(self, words: Iterable[str]) -> list[float]:
        context, logs = self.start, []
        for word in (*words, END):
            log, context = self.step(context, word)
            logs.append(log)
        return logs


def perplexity(model: LanguageModel, sentences: Sequence[Sequence[str]], vocabulary: Iterable[str]) -> float:
    """Over the known words and the ends of sentences, as SRILM has it; so read it beside the share of unknown words."""
    known = {*vocabulary, END}
    logs = [
        log
        for words, found in zip(sentences, model.word_logs(sentences), strict=True)
        for word, log in zip((*words, END), found, strict=True)
        if word in known
    ]
    return math.exp(-sum(logs) / len(logs))
