"""The decoders of any model whose outputs are CTC's."""

from collections.abc import Callable

import numpy as np

from corpus.learn.decoding.graphs import ctc_topology
from corpus.learn.decoding.prefixes import prefix_search
from corpus.learn.decoding.wfst import GraphDecoder
from corpus.learn.decoding.words import Hypothesis, Words
from corpus.learn.units import collapsed
from schemas.experiment_transcribers import Decoding


def ctc_decoder(words: Words, settings: Decoding) -> Callable[[np.ndarray], list[Hypothesis]]:
    if settings.method == "greedy":
        return lambda logs: [words.read(collapsed(logs.argmax(1).tolist()))]
    if settings.method in ("viterbi", "wfst"):
        return GraphDecoder(ctc_topology(len(words.lexicon.alphabet)), words, settings)
    return lambda logs: prefix_search(logs, words, settings)
