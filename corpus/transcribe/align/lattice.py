"""The chance of each way of placing a sentence, given all the ways of placing the others in order."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np


class Options(NamedTuple):
    """Where one sentence may lie: from a gap to a later one. Scores are log-odds against its never being said."""

    firsts: np.ndarray
    lasts: np.ndarray
    scores: np.ndarray


def chances(sentences: Sequence[Options], strays: np.ndarray) -> list[np.ndarray]:
    """By the forward-backward algorithm.

    Speech that is in no sentence costs the `strays` of the two gaps around it.
    """
    end = len(strays) - 1
    before, total = _reaching(sentences, strays)
    mirrored = [Options(end - options.lasts, end - options.firsts, options.scores) for options in reversed(sentences)]
    after = reversed(_reaching(mirrored, strays[::-1])[0])
    return [np.exp(b + options.scores + a - total) for b, options, a in zip(before, sentences, after, strict=True)]


def _reaching(sentences: Sequence[Options], strays: np.ndarray) -> tuple[list[np.ndarray], float]:
    """The summed score of all that may come before each option, and of all that may come before the end."""
    end = len(strays) - 1
    ended = np.full(end + 1, -np.inf)  # of the ways whose last sentence so far ends at this gap
    ended[0] = 0
    # No later sentence starts before its floor, so what lies below is summed once, and the work stays linear.
    floors = np.minimum.accumulate([options.firsts.min(initial=end) for options in reversed(sentences)])[::-1]
    floor, below = 0, -np.inf

    def entering(gaps: np.ndarray) -> np.ndarray:
        window = slice(floor, gaps.max(initial=floor))
        earlier = np.logaddexp.accumulate([below, *(ended[window] + strays[window])])
        return np.logaddexp(ended[gaps], earlier[gaps - floor] + strays[gaps])

    reached = []
    for options, new in zip(sentences, floors, strict=True):
        floor, below = new, np.logaddexp.reduce([below, *(ended[floor:new] + strays[floor:new])])
        reached.append(entering(options.firsts))
        np.logaddexp.at(ended, options.lasts, reached[-1] + options.scores)
    return reached, float(entering(np.array([end]))[0])
