"""The three transducers of a WFST decoder, and their composition: frames to units, units to words, words to a score.

Label 0 is epsilon, so unit n has label n + 1. The labels after those of the units only tell paths apart, for
determinisation: the first marks a back-off, and the rest end words (Mohri, Pereira and Riley, 2002).
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import kaldifst
import numpy as np
from kaldifst import StdVectorFst as Fst

from corpus.learn.language.ngram import END, Ngram
from corpus.learn.units import BLANK, SPACE, Spelling

Arc = tuple[int, int, int, int, float]  # from, to, input, output, cost
PRECISION = 1e-5  # costs that differ by less are the same to determinisation


@dataclass(frozen=True)
class Topology:
    """How an acoustic model's frames make up units, and its units words."""

    units: int
    arcs: list[Arc]  # state 0 is the start
    finals: Mapping[int, float]
    pause: Spelling  # may occur any number of times around words
    pause_parts_words: bool  # and must between them
    units_of: Callable[[Spelling], Spelling] = tuple  # from a word's tokens


def ctc_topology(tokens: int) -> Topology:
    """A state for each token, which writes it on being entered from another."""
    arcs = [
        (last, token, token + 1, 0 if token in (last, BLANK) else token + 1, 0.0)
        for last in range(tokens)
        for token in range(tokens)
    ]
    return Topology(tokens, arcs, dict.fromkeys(range(tokens), 0.0), (SPACE,), True)


def hmm_topology(
    stay_costs: np.ndarray, leave_costs: np.ndarray, silence: Spelling, states_of: Callable[[Spelling], Spelling]
) -> Topology:
    """The units are tied states, and each lasts for one frame or more."""
    arcs: list[Arc] = []
    for label, (stay, leave) in enumerate(zip(stay_costs.tolist(), leave_costs.tolist(), strict=True), 1):
        arcs += [(0, label, label, label, leave), (label, label, label, 0, stay), (label, 0, 0, 0, 0.0)]
    return Topology(len(stay_costs), arcs, {0: 0.0}, silence, False, states_of)


def decoding_graph(topology: Topology, entries: Sequence[tuple[int, Spelling]], grammar: Fst, backoff: int) -> Fst:
    """T ∘ min(det(L ∘ G)). An entry is a word's label and its tokens; `backoff` is the label after the last word's."""
    lexicon, marks = _lexicon(topology, entries, backoff)
    kaldifst.arcsort(lexicon, "olabel")
    kaldifst.arcsort(grammar, "ilabel")
    words = Fst(kaldifst.compose(lexicon, grammar))
    kaldifst.determinize_star(words, PRECISION)
    kaldifst.minimize_encoded(words, PRECISION)
    kaldifst.arcsort(words, "ilabel")
    unmarking = [(state, state, 0, mark, 0.0) for state in topology.finals for mark in marks]
    frames = _fst([*topology.arcs, *unmarking], topology.finals)
    kaldifst.arcsort(frames, "olabel")
    return Fst(kaldifst.compose(frames, words))


def ngram_grammar(model: Ngram, labels: Mapping[str, int], weight: float, word_bonus: float) -> Fst:
    """A state for each context. As in Kaldi, a path may back off even where the longer n-gram exists."""
    states = {context: state for state, context in enumerate([model.start, *sorted(model.contexts - {model.start})])}
    arcs = [
        (states[gram[:-1]], states[model.shortened(gram)], label, label, -weight * log - word_bonus)
        for gram, log in model.logs.items()
        if (label := labels.get(gram[-1]))
    ]
    arcs += [
        (state, states[model.shortened(context[1:])], len(labels) + 1, 0, -weight * model.backoffs.get(context, 0))
        for context, state in states.items()
        if context
    ]
    return _fst(arcs, {state: -weight * model.step(context, END)[0] for context, state in states.items()})


def word_loop(labels: Mapping[str, int], word_bonus: float) -> Fst:
    """Any word after any other."""
    return _fst([(0, 0, label, label, -word_bonus) for label in labels.values()], {0: 0.0})


def _lexicon(topology: Topology, entries: Iterable[tuple[int, Spelling]], backoff: int) -> tuple[Fst, range]:
    """And the labels of its marks. If a pause must part words, they lead to state 1, and only it leads back."""
    first_mark, after_word = topology.units + 1, int(topology.pause_parts_words)
    arcs: list[Arc] = [(0, 0, first_mark, backoff, 0.0)]
    states, alike = 2, Counter[Spelling]()

    def add_path(start: int, end: int, inputs: list[int], output: int) -> None:
        nonlocal states
        path = [start, *range(states, states + len(inputs) - 1), end]
        states += len(inputs) - 1
        arcs.extend((path[i], path[i + 1], label, 0 if i else output, 0.0) for i, label in enumerate(inputs))

    for start in {0, after_word}:
        add_path(start, 0, [unit + 1 for unit in topology.pause], 0)
    for label, tokens in entries:
        units = topology.units_of(tokens)
        alike[units] += 1
        add_path(0, after_word, [*(unit + 1 for unit in units), first_mark + alike[units]], label)
    return _fst(arcs, {0: 0.0, after_word: 0.0}), range(first_mark, first_mark + max(alike.values(), default=0) + 1)


def _fst(arcs: Sequence[Arc], finals: Mapping[int, float]) -> Fst:
    fst = Fst()
    for _ in range(1 + max([*finals, *(max(arc[:2]) for arc in arcs)])):
        fst.add_state()
    fst.start = 0
    for source, destination, reads, writes, cost in arcs:
        fst.add_arc(source, kaldifst.StdArc(reads, writes, cost, destination))
    for state, cost in finals.items():
        fst.set_final(state, cost)
    return fst
