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


PAUSE = [State(SILENCE, SILENCE, SILENCE, position) for position in range(STATES_PER_PHONE)]


def word_states(phones: Sequence[str]) -> list[State]:
    contexts = zip([SILENCE, *phones], phones, [*phones[1:], SILENCE], strict=False)
    return [State(*context, position) for context in contexts for position in range(STATES_PER_PHONE)]


def phrase_graph(words: Sequence[Sequence[str]]) -> Graph:
    """From each word's phones. The pause between words shares the states of silence."""
    states, skips = list(PAUSE), []
    for number, word in enumerate(words):
        if number:
            skips.append((len(states) - 1 - len(PAUSE), len(states)))
        states += word_states(word) + PAUSE
    last = len(states) - 1
    arcs = [(state, state) for state in range(last + 1)] + [(state, state + 1) for state in range(last)] + skips
    # Silence may start over, to take in a click or a breath.
    arcs += [(index, index + 1 - len(PAUSE)) for index, state in enumerate(states) if state == PAUSE[-1]]
    sources, destinations = np.array(arcs).T.copy()
    return Graph(states, sources, destinations, np.array([0, len(PAUSE)]), np.array([last - len(PAUSE), last]))
