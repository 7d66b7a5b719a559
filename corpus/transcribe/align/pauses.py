"""The chance that a sentence ends at each gap. Readers pause for a second, and talkers hardly at all."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.special import expit

from schemas.heard import Gap

_USUAL = np.array([-1.0, 1.5, 0.6])  # the weights of a constant, the gap's length and its depth
_STUBBORNNESS = 1.0
_BOUNDS = (0.002, 0.97)


def ending_chances(gaps: Sequence[Gap], sentences: Iterable[tuple[int, int]] = ()) -> np.ndarray:
    """By logistic regression on the gaps in and around the `sentences` that are known, each a first and a last gap."""
    features = np.array(
        [(1, np.log(np.clip(g.end - g.start, 40, 1500) / 200), (min(g.depth_db, 45) - 30) / 5) for g in gaps]
    )
    ends = np.full(len(gaps), np.nan)
    for first, last in sentences:
        ends[first + 1 : last], ends[[first, last]] = 0, 1
    ends[[0, -1]] = np.nan
    seen, ends = features[~np.isnan(ends)], ends[~np.isnan(ends)]
    weights = _USUAL
    for _ in range(20):  # Newton's method, damped
        chances = expit(seen @ weights)
        curvature = (seen.T * chances * (1 - chances)) @ seen + _STUBBORNNESS * np.eye(len(weights))
        weights = weights + 0.5 * np.linalg.solve(
            curvature, seen.T @ (ends - chances) - _STUBBORNNESS * (weights - _USUAL)
        )
    chances = expit(features @ weights).clip(*_BOUNDS)
    chances[[0, -1]] = _BOUNDS[1]
    return chances
