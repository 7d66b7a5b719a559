"""Sharing out groups of speech among splits, near the asked shares and alike in dialect, gender and labels."""

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]
_MOST_TO_SWAP = 400  # with more groups than this, each is small enough for the greedy pass alone


def share_out(groups: Matrix, shares: Matrix, loads: Matrix) -> list[int]:
    """The split of each group, in the order given.

    A row of `groups` is its seconds, then its seconds in each stratum; `loads` is the same for what each split holds
    already. The cost is the chi-square distance from a perfect share of every column.
    """
    excess = loads - np.outer(shares, groups.sum(axis=0) + loads.sum(axis=0))
    sizes = np.square(groups).sum(axis=1)
    chosen = np.zeros(len(groups), np.intp)
    for index, group in enumerate(groups):
        chosen[index] = ((2 * excess @ group + sizes[index]) / shares).argmin()
        excess[chosen[index]] += group

    def move(index: int, split: int) -> None:
        excess[chosen[index]] -= groups[index]
        excess[split] += groups[index]
        chosen[index] = split

    def movable() -> NDArray[np.bool_]:
        """Moving these leaves no split empty."""
        return (np.bincount(chosen, minlength=len(shares)) + (loads[:, 0] > 0))[chosen] > 1

    def cost_of_moves() -> Matrix:
        pull = 2 * groups @ excess.T
        leaving = (sizes - pull[np.arange(len(groups)), chosen]) / shares[chosen]
        return np.where(movable()[:, None], leaving[:, None] + (pull + sizes[:, None]) / shares, np.inf)

    for split in np.argsort(-shares, kind="stable").tolist():
        if not loads[split, 0] and split not in chosen and len(groups):
            if movable().any():
                move(int(cost_of_moves()[:, split].argmin()), split)
            elif shares[chosen].min() < shares[split]:  # too few groups: the larger splits come first
                move(int(shares[chosen].argmin()), split)

    if not 0 < len(groups) <= _MOST_TO_SWAP:
        return chosen.tolist()
    distances = sizes[:, None] + sizes - 2 * groups @ groups.T
    least_gain = 1e-9 * sizes.mean()
    for _ in range(4 * len(groups)):
        moves = np.where(chosen[:, None] == np.arange(len(shares)), np.inf, cost_of_moves())
        pull = 2 * excess[chosen] @ groups.T
        one_side = (pull - np.diag(pull)[:, None] + distances) / shares[chosen][:, None]
        swaps = np.where(chosen[:, None] == chosen, np.inf, one_side + one_side.T)
        if min(moves.min(), swaps.min()) > -least_gain:
            break
        if moves.min() <= swaps.min():
            move(*divmod(int(moves.argmin()), len(shares)))
        else:
            first, second = divmod(int(swaps.argmin()), len(groups))
            first_split, second_split = int(chosen[first]), int(chosen[second])
            move(first, second_split)
            move(second, first_split)
    return chosen.tolist()
