"""The GMM-HMM, trained on whole sentences and decoded through a graph of its tied states."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from corpus.learn.acoustic import Decoder
from corpus.learn.clips import Examples
from corpus.learn.decoding.graphs import hmm_topology
from corpus.learn.decoding.wfst import GraphDecoder
from corpus.learn.decoding.words import Words
from corpus.learn.hmm.graph import PAUSE, Graph, State, phrase_graph, word_states
from corpus.learn.hmm.model import HmmModel
from corpus.learn.progress import Say
from corpus.learn.units import SPACE, Spelling, learnable, symbols_of
from schemas.experiment_models import Hmm
from schemas.experiment_results import History
from schemas.experiment_transcribers import Decoding

ACOUSTIC_SCALE = 0.1  # frames are far from independent; this is Kaldi's customary correction
Settings = Hmm


class Model(HmmModel):
    def fit(self, train: Examples, validation: Examples, folder: Path, say: Say) -> History:
        longest = self.record.experiment.training.max_clip_seconds
        train, validation, self._texts = learnable(
            train, validation, self.record.experiment.target, lambda seconds, _: seconds <= longest, say
        )
        return super().fit(train, validation, folder, say)

    def graphs_of(self, examples: Examples) -> Iterable[Graph]:
        units, known = self.record.experiment.target, set(self.record.classes)
        for row in examples.rows.tolist():
            words = ([s for s in symbols_of(word, units) if s in known] for word in self._texts[row].split())
            yield phrase_graph([word for word in words if word])

    def first_states(self, train: Examples) -> list[State]:
        return PAUSE + word_states(self.record.classes[SPACE + 1 :])

    def validate(self, validation: Examples) -> tuple[float, None]:
        counts = self.count(validation)
        return -counts.likelihood / counts.frames, None

    def hear(self, frames: np.ndarray) -> np.ndarray:
        return (ACOUSTIC_SCALE * self.phones.emissions(self.normalised(frames))).astype(np.float32)

    def decoder(self, words: Words, settings: Decoding) -> Decoder:
        tying, stay = self.phones.tying, self.phones.mixtures.stay

        def states_of(tokens: Spelling) -> Spelling:
            return tuple(tying[state] for state in word_states([self.record.classes[token] for token in tokens]))

        stay_costs, leave_costs = -ACOUSTIC_SCALE * np.log([stay, 1 - stay])
        silence = tuple(tying[state] for state in PAUSE)
        return GraphDecoder(hmm_topology(stay_costs, leave_costs, silence, states_of), words, settings)
