"""Searches for a model that writes a token at a time."""

from collections.abc import Callable
from heapq import nlargest

import numpy as np

from corpus.learn.decoding.words import Hypothesis, Words
from corpus.learn.units import BLANK, Spelling
from schemas.experiment_transcribers import Decoding

END = BLANK  # such a model has no blanks, so that token starts and ends a sentence
Following = Callable[[list[Spelling]], np.ndarray]  # for prefixes of one length, each next token's log probability


def greedy_tokens(following: Following, longest: int) -> Spelling:
    tokens: Spelling = ()
    while len(tokens) < longest and (token := int(following([tokens])[0].argmax())) != END:
        tokens += (token,)
    return tokens


def stepwise_search(following: Following, longest: int, words: Words, settings: Decoding) -> list[Hypothesis]:
    """The best sentences first."""
    beam = [(0.0, 0.0, Spelling(), words.start)]  # the whole score, and its acoustic part
    ended: list[Hypothesis] = []
    for _ in range(longest + 1):
        logs, grown = following([tokens for _, _, tokens, _ in beam]), []
        for (_, sound, tokens, prefix), row in zip(beam, logs.tolist(), strict=True):
            ended += [found._replace(tokens=tokens) for found in words.finished(prefix, sound + row[END])]
            grown += [
                (sound + log + words.promise(longer), sound + log, (*tokens, token), longer)
                for token, log in enumerate(row)
                if token != END and log > -settings.margin
                for longer in words.extended(prefix, token)
                if longer != prefix  # a second space
            ]
        ended = nlargest(settings.beam, ended, lambda found: found.score)
        best = max([score for score, *_ in grown] + [found.score for found in ended[:1]], default=0)
        beam = [entry for entry in nlargest(settings.beam, grown) if entry[0] > best - settings.margin]
        if not beam:
            break
    return ended or [Hypothesis(())]
