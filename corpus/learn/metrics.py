"""Scores from the right answers and a model's probabilities, without scikit-learn, which takes a second to load."""

import numpy as np
from scipy.special import betaincinv, stdtrit

from schemas.experiment_results import ClassScore, Score

ROC_POINTS = 100


def accuracy_interval(correct: np.ndarray, groups: np.ndarray) -> tuple[float, float]:
    """A 95% interval for the accuracy on new groups (speakers), whose clips tend to fail together.

    Korn and Graubard's: the exact binomial interval, on as many independent clips as would vary as much as the groups
    do. Unlike a bootstrap it stays wide with few speakers, and does not shrink to a point at 100%.
    """
    index = np.unique(groups, return_inverse=True)[1]
    sizes, hits = np.bincount(index), np.bincount(index, correct)
    clips, count, accuracy = len(correct), len(sizes), correct.mean()
    if count < 2:
        return 0.0, 1.0
    variance = count / (count - 1) * ((hits - accuracy * sizes) ** 2).sum() / clips**2
    effective = min(clips, accuracy * (1 - accuracy) / variance) if variance > 0 else clips
    effective *= (stdtrit(clips - 1, 0.975) / stdtrit(count - 1, 0.975)) ** 2
    right, wrong = effective * accuracy, effective * (1 - accuracy)
    low = betaincinv(right, wrong + 1, 0.025) if right else 0
    high = betaincinv(right + 1, wrong, 0.975) if wrong else 1
    return float(low), float(high)


def class_scores(
    truth: np.ndarray, probabilities: np.ndarray, names: list[str], words: dict[str, str]
) -> tuple[list[ClassScore], np.ndarray]:
    """Each class's scores, and the confusion matrix."""
    confusion = np.zeros((len(names), len(names)), int)
    np.add.at(confusion, (truth, probabilities.argmax(1)), 1)
    scores = []
    for index, name in enumerate(names):
        hits, clips, guesses = confusion[index, index], confusion[index].sum(), confusion[:, index].sum()
        auc, roc = _roc(truth == index, probabilities[:, index])
        scores.append(
            ClassScore(
                name=name,
                words=words.get(name),
                clips=clips,
                precision=hits / max(1, guesses),
                recall=hits / max(1, clips),
                f1=2 * hits / max(1, clips + guesses),
                accuracy=1 - (clips + guesses - 2 * hits) / len(truth),
                auc=auc,
                roc=roc,
            )
        )
    return scores, confusion


def phoneme_error_rate(scores: list[ClassScore]) -> float:
    """As the electrolarynx paper has it: each class's share of errors, averaged over the classes that were tested."""
    return float(np.mean([1 - score.recall for score in scores if score.clips]))


def groups(names: list[str], codes: np.ndarray) -> list[tuple[str, np.ndarray]]:
    """Each value's name, and the places of the clips that have it."""
    order = codes.argsort(kind="stable")
    found, starts = np.unique(codes[order], return_index=True)
    named = (names[code] if code >= 0 else "unknown" for code in found)
    return list(zip(named, np.split(order, starts[1:]), strict=True))


def scores_by(correct: np.ndarray, names: list[str], codes: np.ndarray) -> list[Score]:
    return [Score(name=name, clips=len(at), accuracy=correct[at].mean()) for name, at in groups(names, codes)]


def _roc(positive: np.ndarray, probability: np.ndarray) -> tuple[float | None, list[tuple[float, float]]]:
    if positive.all() or not positive.any():
        return None, []
    order = np.argsort(-probability)
    ends = np.flatnonzero(np.diff(probability[order], append=-1))  # a threshold can't part equal probabilities
    false, true = (np.append(0, side[order].cumsum()[ends]) / side.sum() for side in (~positive, positive))
    auc = np.trapezoid(true, false)
    across, up = np.diff(false) > 0, np.diff(true) > 0
    corners = np.concatenate([[True], (across[:-1] | across[1:]) & (up[:-1] | up[1:]), [True]])
    false, true = false[corners], true[corners]
    kept = np.unique(np.linspace(0, len(false) - 1, ROC_POINTS).round().astype(int))
    return float(auc), list(zip(false[kept].round(4), true[kept].round(4), strict=True))
