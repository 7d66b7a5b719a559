"""The GMM-HMM as a classifier: each class is a phrase, and the best Viterbi path among them wins."""

import json
from collections.abc import Iterable
from functools import cached_property

import numpy as np
from scipy.special import log_softmax

from corpus.learn.clips import Examples
from corpus.learn.hmm.graph import Graph, State, phrase_graph
from corpus.learn.hmm.model import HmmModel
from corpus.text.phonemes import split_phones
from schemas.errors import AswatError

SHARPNESS = 10  # frames are far from independent, so a clip counts as this many in its probabilities


class WordHmm(HmmModel):
    @cached_property
    def graphs(self) -> dict[int, Graph]:
        lexicon = json.loads(self.notes["lexicon"])
        return {target: phrase_graph([split_phones(word) for word in ipa.split()]) for target, ipa in lexicon}

    def graphs_of(self, examples: Examples) -> Iterable[Graph]:
        return (self.graphs[target] for target in examples.targets.tolist())

    def first_states(self, train: Examples) -> list[State]:
        lexicon = train.lexicon()
        if unsayable := sorted(set(train.targets.tolist()) - set(lexicon)):
            names = ", ".join(self.record.classes[c] for c in unsayable[:5])
            raise AswatError(f"an hmm needs phonemes, and {names} have none; give their Arabic words under `labels`")
        self.notes["lexicon"] = json.dumps(sorted(lexicon.items()))
        return [state for graph in self.graphs.values() for state in graph.states]

    def validate(self, validation: Examples) -> tuple[float, float]:
        logs, truth = self._log_probabilities(validation), validation.targets
        return -logs[np.arange(len(logs)), truth].clip(-10).mean(), (logs.argmax(1) == truth).mean()

    def probabilities(self, clips: Iterable[np.ndarray]) -> np.ndarray:
        return np.exp(self._log_probabilities(clips))

    def _log_probabilities(self, clips: Iterable[np.ndarray]) -> np.ndarray:
        found = self.phones.scores(map(self.normalised, clips), list(self.graphs.values()))
        scores = np.full((len(found), len(self.record.classes)), -np.inf)
        scores[:, list(self.graphs)] = found.clip(-1e6)  # a clip too short for every phrase favours none
        return log_softmax(SHARPNESS * scores, axis=1)
