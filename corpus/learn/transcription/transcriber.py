"""An acoustic model, what is known of the language, and a decoder, working as one."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from corpus.learn.acoustic import AcousticModel, Decoder
from corpus.learn.decoding.words import Hypothesis, Weights, Words
from corpus.learn.language.knowledge import Knowledge
from schemas.experiment import Experiment
from schemas.experiment_transcribers import Decoding


@dataclass(frozen=True)
class Transcriber:
    acoustic: AcousticModel
    knowledge: Knowledge
    experiment: Experiment
    weights: Weights

    def decode(self, heard: Any) -> Hypothesis:
        found = self._decoder(heard)
        return max(self._rescored(found), key=lambda hypothesis: hypothesis.score)

    def phonemes(self, heard: Any) -> str | None:
        """What a network of phonemes hears, with no word imposed on it."""
        choice = self.experiment.acoustic
        if self.experiment.target != "phonemes" or not choice or "greedy" not in choice.abilities.decoders:
            return None
        (best,) = self.acoustic.decoder(self._words, Decoding(method="greedy"))(heard)
        return self.knowledge.lexicon.alphabet.read(best.tokens).strip()

    @cached_property
    def _words(self) -> Words:
        return Words(self.knowledge.lexicon, self.knowledge.ngram, self.weights, self.experiment.decoder == "hybrid")

    @cached_property
    def _decoder(self) -> Decoder:
        settings = self.experiment.decoding.model_copy(update={"method": self.experiment.decoder})
        return self.acoustic.decoder(self._words, settings)

    def _rescored(self, found: list[Hypothesis]) -> list[Hypothesis]:
        """With a share of the n-gram's score exchanged for the network's."""
        ngram, neural = self.knowledge.ngram, self.knowledge.neural
        if not neural or len(found) == 1:
            return found
        share = self.weights.language_weight * self.weights.neural_share
        return [
            one._replace(language=one.language + share * (sum(logs) - sum(ngram.sentence_logs(one.words))))
            for one, logs in zip(found, neural.word_logs([one.words for one in found]), strict=True)
        ]
