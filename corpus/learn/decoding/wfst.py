"""The best path through a graph, by Kaldi's decoder."""

import kaldi_decoder
import kaldifst
import numpy as np

from corpus.learn.decoding import graphs
from corpus.learn.decoding.words import Hypothesis, Words
from schemas.experiment_transcribers import Decoding

STATES_PER_SENTENCE = 64


class GraphDecoder:
    """wfst: with the n-gram model as its grammar, and pruned. viterbi: over a loop of words, and exact."""

    def __init__(self, topology: graphs.Topology, words: Words, settings: Decoding) -> None:
        self._words = ["", *sorted(words.lexicon.vocabulary)]
        labels = {word: label for label, word in enumerate(self._words) if label}
        entries = [(labels[word], tokens) for tokens, alike in words.lexicon.words.items() for word in alike]
        weights = words.weights
        if settings.method == "viterbi":
            grammar = graphs.word_loop(labels, weights.word_bonus)
            self._options = kaldi_decoder.FasterDecoderOptions(beam=np.inf, min_active=0)
        else:
            grammar = graphs.ngram_grammar(words.ngram, labels, weights.language_weight, weights.word_bonus)
            most = settings.beam * STATES_PER_SENTENCE
            self._options = kaldi_decoder.FasterDecoderOptions(settings.margin, most, min_active=most // 20)
        self._graph = graphs.decoding_graph(topology, entries, grammar, len(labels) + 1)

    def __call__(self, logs: np.ndarray) -> list[Hypothesis]:
        """From log likelihoods as (frame, unit)."""
        decoder = kaldi_decoder.FasterDecoder(self._graph, self._options)
        decoder.decode(kaldi_decoder.DecodableCtc(np.ascontiguousarray(logs, np.float32)))
        found, path = decoder.get_best_path()
        if not found:
            return [Hypothesis(())]
        _, _, labels, cost = kaldifst.get_linear_symbol_sequence(path)
        return [Hypothesis(tuple(self._words[label] for label in labels), -cost.value2, -cost.value1)]
