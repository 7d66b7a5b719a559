"""Decision trees that tie the states of triphones by questions about the neighbouring phones."""

from collections import defaultdict
from itertools import count

import numpy as np
from pydantic import BaseModel

from corpus.learn.hmm.graph import SILENCE, State
from corpus.learn.hmm.mixtures import gaussian
from schemas.experiment_models import Hmm

# A phone is in a class if it holds one of these signs.
_CLASSES = {
    "vowel": "aeiouəɑæ",
    "open vowel": "aɑæ",
    "front": "iej",
    "rounded": "uow",
    "long": "ː",
    "emphatic": "ˤq",
    "stop": "btdkɡqʔp",
    "fricative": "fvθðszʃʒxɣħʕh",
    "sibilant": "szʃʒ",
    "nasal": "mn",
    "liquid": "lr",
    "glide": "wj",
    "voiceless": "ptkqʔfθsʃxħh",
    "labial": "bpmfvw",
    "coronal": "tdθðsznlrʃʒ",
    "dorsal": "kɡqxɣ",
    "guttural": "ħʕhʔ",
}


class Question(BaseModel):
    about_left: bool
    phones: list[str]
    yes: "Question | int"
    no: "Question | int"


class Tying(BaseModel):
    """A tree for each third of each phone. Its leaves number the tied states, so any context reaches one."""

    trees: dict[str, Question | int]

    def __getitem__(self, state: State) -> int:
        node = self.trees[_root(state)]
        while isinstance(node, Question):
            node = node.yes if (state.left if node.about_left else state.right) in node.phones else node.no
        return node


def monophones(states: list[State]) -> Tying:
    return Tying(trees={root: index for index, root in enumerate(sorted({_root(state) for state in states}))})


def tie(sums: dict[State, np.ndarray], floor: np.ndarray, settings: Hmm) -> Tying:
    """From each state's summed moments, split greedily while a question gains enough likelihood."""
    phones = sorted({state.phone for state in sums})
    classes = [[phone for phone in phones if phone != SILENCE and set(phone) & set(s)] for s in _CLASSES.values()]
    questions = [(left, group) for group in classes + [[phone] for phone in phones] for left in (True, False)]
    leaves = count()

    def likelihood(pooled: np.ndarray) -> np.ndarray:
        return -pooled[..., 0] * np.log(gaussian(pooled, floor)[1]).sum(-1) / 2

    def grow(states: list[State]) -> Question | int:
        stacked = np.stack([sums[state] for state in states])
        answers = np.array([[(s.left if left else s.right) in group for s in states] for left, group in questions])
        yes, no = answers @ stacked, ~answers @ stacked
        gains = likelihood(yes) + likelihood(no) - likelihood(stacked.sum(0))
        gains[np.minimum(yes[:, 0], no[:, 0]) < settings.min_frames] = -np.inf
        best = gains.argmax()
        if gains[best] < settings.min_gain:
            return next(leaves)
        sides = [
            [s for s, answer in zip(states, answers[best], strict=True) if answer == side] for side in (True, False)
        ]
        return Question(about_left=questions[best][0], phones=questions[best][1], yes=grow(sides[0]), no=grow(sides[1]))

    by_root = defaultdict(list)
    for state in sums:
        by_root[_root(state)].append(state)
    return Tying(trees={root: grow(states) for root, states in sorted(by_root.items())})


def _root(state: State) -> str:
    return f"{state.phone} {state.position}"
