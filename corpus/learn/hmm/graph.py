"""The states that a phrase passes through, left to right, with optional silence around each word."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

SILENCE = "sil"
STATES_PER_PHONE = 3


class State(NamedTuple):
    """A third of a phone in its context. Contexts end at a word's edge, and silence has none."""

    left: str
    phone: str
    right: str
    position: int


@dataclass(frozen=True)
class Graph:
    states: list[State]
    sources: np.ndarray  # of each arc
    destinations: np.ndarray
    entries: np.ndarray  # the states that a path may start in
    exits: np.ndarray


def phrase_graph(words: Sequence[Sequence[str]]) -> Graph:
    """From each word's phones. The pause between words shares the states of silence."""
    pause = [State(SILENCE, SILENCE, SILENCE, position) for position in range(STATES_PER_PHONE)]
    states, skips = list(pause), []
    for number, word in enumerate(words):
        if number:
            skips.append((len(states) - 1 - len(pause), len(states)))
        contexts = zip([SILENCE, *word], word, [*word[1:], SILENCE], strict=False)
        states += [State(*context, position) for context in contexts for position in range(STATES_PER_PHONE)]
        states += pause
    last = len(states) - 1
    arcs = [(state, state) for state in range(last + 1)] + [(state, state + 1) for state in range(last)] + skips
    # Silence may start over, to take in a click or a breath.
    arcs += [(index, index + 1 - len(pause)) for index, state in enumerate(states) if state == pause[-1]]
    sources, destinations = np.array(arcs).T.copy()
    return Graph(states, sources, destinations, np.array([0, len(pause)]), np.array([last - len(pause), last]))
