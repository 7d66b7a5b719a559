"""Scores from the right answers and a model's probabilities."""

import numpy as np
from scipy import stats
from sklearn import metrics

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
    effective *= (stats.t.ppf(0.975, clips - 1) / stats.t.ppf(0.975, count - 1)) ** 2
    right, wrong = effective * accuracy, effective * (1 - accuracy)
    low = stats.beta.ppf(0.025, right, wrong + 1) if right else 0
    high = stats.beta.ppf(0.975, right + 1, wrong) if wrong else 1
    return float(low), float(high)


def class_scores(
    truth: np.ndarray, probabilities: np.ndarray, names: list[str], words: dict[str, str]
) -> tuple[list[ClassScore], np.ndarray]:
    """Each class's scores, and the confusion matrix."""
    guess, labels = probabilities.argmax(1), np.arange(len(names))
    table = metrics.precision_recall_fscore_support(truth, guess, labels=labels, zero_division=0)
    scores = []
    for index, (precision, recall, f1, clips) in enumerate(zip(*table, strict=True)):
        auc, roc = _roc(truth == index, probabilities[:, index])
        scores.append(
            ClassScore(
                name=names[index],
                words=words.get(names[index]),
                clips=clips,
                precision=precision,
                recall=recall,
                f1=f1,
                accuracy=((truth == index) == (guess == index)).mean(),
                auc=auc,
                roc=roc,
            )
        )
    return scores, metrics.confusion_matrix(truth, guess, labels=labels)


def phoneme_error_rate(scores: list[ClassScore]) -> float:
    """As the electrolarynx paper has it: each class's share of errors, averaged over the classes that were tested."""
    return float(np.mean([1 - score.recall for score in scores if score.clips]))


def groups(names: list[str], codes: np.ndarray) -> list[tuple[str, np.ndarray]]:
    """Each value's name, and a mask of the clips that have it."""
    return [(names[code] if code >= 0 else "unknown", codes == code) for code in np.unique(codes)]


def scores_by(correct: np.ndarray, names: list[str], codes: np.ndarray) -> list[Score]:
    return [Score(name=name, clips=mask.sum(), accuracy=correct[mask].mean()) for name, mask in groups(names, codes)]


def _roc(positive: np.ndarray, probability: np.ndarray) -> tuple[float | None, list[tuple[float, float]]]:
    if positive.all() or not positive.any():
        return None, []
    false, true, _ = metrics.roc_curve(positive, probability)
    kept = np.unique(np.linspace(0, len(false) - 1, ROC_POINTS).round().astype(int))
    return metrics.auc(false, true), list(zip(false[kept].round(4), true[kept].round(4), strict=True))
