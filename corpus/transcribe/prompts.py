"""Which prompt of a list each take of a session is.

A small model hears lone words badly, so the order helps: a hidden Markov model learns from the session itself how
often its speaker repeats a prompt, goes on to the next, or jumps.
"""

from collections.abc import Sequence

import numpy as np

from corpus.transcribe.likeness import MISHEARD, letters_of, likeness
from schemas.heard import Heard

_SURE = 0.9
_ASIDE = 0.05  # the chance that a take is no prompt at all
_ROUNDS = 5
_LIKENESS_WEIGHT, _FIT_WEIGHT, _CHANCE_FIT = 0.3, 0.8, 2.0
_UNTRIED_FIT = -2.0


def match_prompts(prompts: Sequence[str], takes: Sequence[Heard]) -> list[tuple[int | None, float]]:
    """For each take, the index of its prompt, or None if that is not sure; and its chance."""
    if not takes:
        return []
    odds = np.exp(np.array([_evidence(prompts, take) for take in takes]).clip(-30, 30))
    shares = np.full(3, 1 / 3)
    for _ in range(_ROUNDS):
        chances, used = _posteriors(odds, (1 - _ASIDE) * shares)
        shares = (used + 1) / (used + 1).sum()
    best = chances.argmax(axis=1)
    return [
        (int(i) if row[i] >= _SURE else None, round(float(row[i]), 3)) for i, row in zip(best, chances, strict=True)
    ]


def _evidence(prompts: Sequence[str], take: Heard) -> list[float]:
    """The log-odds that the take is each prompt, against its being something else."""
    heard, odds = letters_of(take.text), []
    for prompt, fit in zip(prompts, take.fits or [None] * len(prompts), strict=True):
        alike = max(likeness(letters_of(prompt), heard), MISHEARD)
        odds.append(_LIKENESS_WEIGHT * alike + _FIT_WEIGHT * ((_UNTRIED_FIT if fit is None else fit) - _CHANCE_FIT))
    return odds


def _posteriors(odds: np.ndarray, shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The chance of each prompt in each take, and how often each kind of move was made.

    The state is the last prompt that was read, which an aside leaves as it is.
    """

    def moved(state: np.ndarray, step: int) -> np.ndarray:
        return shares[:, None] * np.stack([state, np.roll(state, step), np.full_like(state, state.mean())])

    before = [np.full(odds.shape[1], 1 / odds.shape[1])]
    for row in odds[:-1]:
        ahead = moved(before[-1], 1).sum(axis=0) * row + _ASIDE * before[-1]
        before.append(ahead / ahead.sum())
    chances, used, after = [], np.zeros(len(shares)), np.ones(odds.shape[1])
    for earlier, row in zip(reversed(before), odds[::-1], strict=True):
        by_move = moved(earlier, 1) * row * after
        by_move /= by_move.sum() + _ASIDE * earlier @ after
        chances.append(by_move.sum(axis=0))
        used += by_move.sum(axis=1)
        behind = moved(row * after, -1).sum(axis=0) + _ASIDE * after
        after = behind / behind.sum()
    return np.array(chances[::-1]), used
