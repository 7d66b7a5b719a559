"""The phones' models, which score frames against any phrase's graph, and learn from phrases by Baum-Welch."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from corpus.learn.hmm.graph import SILENCE, Graph, State
from corpus.learn.hmm.mixtures import Mixtures, densities, gaussian, moments
from corpus.learn.hmm.paths import forward_backward, viterbi
from corpus.learn.hmm.tying import Tying, monophones, tie
from schemas.errors import AswatError
from schemas.experiment_models import Hmm

Utterances = Iterable[tuple[np.ndarray, Graph]]


@dataclass
class Counts:
    """What one pass gathers for each untied state. Its size depends on the triphones, not on the corpus."""

    sums: dict[State, np.ndarray] = field(default_factory=dict)  # (Gaussian, moment)
    stays: dict[State, float] = field(default_factory=dict)
    likelihood: float = 0
    frames: int = 0


class PhoneModels:
    def __init__(self, tying: Tying, mixtures: Mixtures) -> None:
        self.tying, self.mixtures = tying, mixtures
        self._projection = mixtures.projection()

    @classmethod
    def flat(cls, states: list[State], frames: np.ndarray) -> "PhoneModels":
        """Every phone starts as the louder half of some frames, and silence as the quieter half."""
        tying = monophones(states)
        floor = frames.var(0, dtype=np.float64) / 100 + 1e-9
        halves = np.stack([moments(half).sum(0) for half in np.array_split(frames[frames[:, 0].argsort()], 2)])
        means, variances = gaussian(halves[:, None], floor)
        start = Mixtures(means, variances, np.ones((2, 1)), np.full(2, 0.6), floor)
        return cls(tying, start.copied(np.array([int(not root.startswith(f"{SILENCE} ")) for root in tying.trees])))

    def bind(self, graph: Graph) -> tuple[np.ndarray, np.ndarray]:
        """A graph's tied states, and the log probabilities of its arcs."""
        tied = np.array([self.tying[state] for state in graph.states])
        stay = self.mixtures.stay[tied[graph.sources]]
        return tied, np.log(np.where(graph.sources == graph.destinations, stay, 1 - stay))

    def scores(self, clips: Iterable[np.ndarray], graphs: list[Graph]) -> np.ndarray:
        """For each clip and each graph, the best path's log likelihood per frame."""
        bound = [(graph, *self.bind(graph)) for graph in graphs]
        rows = []
        for frames in clips:
            emissions = self.emissions(frames)
            rows.append([viterbi(graph, arcs, emissions.take(tied, 1)) / len(frames) for graph, tied, arcs in bound])
        return np.array(rows)

    def emissions(self, frames: np.ndarray) -> np.ndarray:
        """Each tied state's log density at each frame."""
        return densities(moments(frames), self._projection)[0]

    def count(self, utterances: Utterances) -> Counts:
        counts = Counts()
        for frames, graph in utterances:
            tied, arcs = self.bind(graph)
            frame_moments = moments(frames)
            emissions, shares = densities(frame_moments, self._projection[tied])
            likelihood, occupancy, uses = forward_backward(graph, arcs, emissions)
            if likelihood > -np.inf:
                counts.likelihood += likelihood
                counts.frames += len(frames)
            sums = (shares * occupancy).transpose(2, 0, 1) @ frame_moments
            for state, summed, stays in zip(graph.states, sums, uses[graph.sources == graph.destinations], strict=True):
                counts.sums[state] = counts.sums.get(state, 0) + summed
                counts.stays[state] = counts.stays.get(state, 0) + stays
        if not counts.frames:
            raise AswatError("every clip is too short for its phonemes, which need three frames each")
        return counts

    def updated(self, counts: Counts) -> "PhoneModels":
        sums, stays = np.zeros_like(self._projection), np.zeros_like(self.mixtures.stay)
        for state, summed in counts.sums.items():
            sums[self.tying[state]] += summed
            stays[self.tying[state]] += counts.stays[state]
        return PhoneModels(self.tying, self.mixtures.updated(sums, stays))

    def tied(self, counts: Counts, settings: Hmm) -> "PhoneModels":
        """Triphones, each starting as a copy of its monophone."""
        tying = tie({state: sums.sum(0) for state, sums in counts.sums.items()}, self.mixtures.floor, settings)
        parents = {tying[state]: self.tying[state] for state in counts.sums}
        return PhoneModels(tying, self.mixtures.copied(np.array([parents[leaf] for leaf in range(len(parents))])))

    def doubled(self) -> "PhoneModels":
        return PhoneModels(self.tying, self.mixtures.doubled())
