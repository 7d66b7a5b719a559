"""Sums and maxima over the paths of a graph. All values are logarithms; `emissions` is (frame, state)."""

import numpy as np
from numba import njit

from corpus.learn.hmm.graph import Graph


@njit(cache=True)
def _sweep(
    emissions: np.ndarray,
    sources: np.ndarray,
    destinations: np.ndarray,
    arcs: np.ndarray,
    first: np.ndarray,
    best: bool,
) -> np.ndarray:
    scores = np.full(emissions.shape, -np.inf)
    for state in first:
        scores[0, state] = emissions[0, state]
    for frame in range(1, len(emissions)):
        for arc in range(len(arcs)):
            to = destinations[arc]
            old, new = scores[frame, to], scores[frame - 1, sources[arc]] + arcs[arc] + emissions[frame, to]
            scores[frame, to] = max(old, new) if best or abs(old - new) > 30 else np.logaddexp(old, new)
    return scores


def viterbi(graph: Graph, arcs: np.ndarray, emissions: np.ndarray) -> float:
    """The likelihood of the best path; -inf if there are too few frames for any."""
    return _sweep(emissions, graph.sources, graph.destinations, arcs, graph.entries, True)[-1, graph.exits].max()


def forward_backward(graph: Graph, arcs: np.ndarray, emissions: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
    """The likelihood of all paths; and, not as logarithms, each state's share of each frame and each arc's uses."""
    forward = _sweep(emissions, graph.sources, graph.destinations, arcs, graph.entries, False)
    total = np.logaddexp.reduce(forward[-1, graph.exits])
    if total == -np.inf:
        return total, np.zeros_like(emissions), np.zeros_like(arcs)
    backward = _sweep(emissions[::-1].copy(), graph.destinations, graph.sources, arcs, graph.exits, False)[::-1]
    uses = _exp(forward[:-1, graph.sources] + arcs + backward[1:, graph.destinations] - total).sum(0)
    return total, _exp(forward + backward - emissions - total), uses


def _exp(logs: np.ndarray) -> np.ndarray:
    return np.exp(logs.clip(-50))  # underflow is many times slower
