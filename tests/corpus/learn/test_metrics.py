import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from corpus.learn.metrics import accuracy_interval, class_scores, phoneme_error_rate


def test_scores_of_a_worked_example():
    truth, guess = np.array([0, 0, 0, 0, 1, 1]), np.array([0, 0, 0, 1, 1, 0])
    scores, confusion = class_scores(truth, np.eye(3)[guess], ["a", "b", "untested"], {"a": "ألف"})
    assert confusion.tolist() == [[3, 1, 0], [1, 1, 0], [0, 0, 0]]
    first = scores[0]
    assert (first.words, first.precision, first.recall, first.f1, first.auc) == ("ألف", 0.75, 0.75, 0.75, 0.625)
    assert first.accuracy == pytest.approx(4 / 6)
    assert scores[2].auc is None
    assert phoneme_error_rate(scores) == (0.25 + 0.5) / 2  # and not the 2 in 6 of all clips


@pytest.mark.parametrize("decimals", [1, 6])  # with ties, and without
def test_scores_are_scikit_learns(decimals):
    rng = np.random.default_rng(0)
    truth = rng.integers(3, size=80)
    probabilities = (rng.dirichlet([1, 1, 1], 80) + np.eye(3)[truth] / 4).round(decimals)
    scores, confusion = class_scores(truth, probabilities, list("abc"), {})
    assert (confusion == metrics.confusion_matrix(truth, probabilities.argmax(1))).all()
    table = np.transpose(metrics.precision_recall_fscore_support(truth, probabilities.argmax(1)))
    for index, score in enumerate(scores):
        assert [score.precision, score.recall, score.f1, score.clips] == pytest.approx(table[index])
        auc = metrics.roc_auc_score(truth == index, probabilities[:, index])
        assert (score.auc, metrics.auc(*np.transpose(score.roc))) == (pytest.approx(auc), pytest.approx(auc, abs=1e-3))


def test_independent_clips_get_the_exact_binomial_interval():
    found = accuracy_interval(np.arange(2000) < 1700, np.arange(2000))
    assert found == pytest.approx(tuple(stats.binomtest(1700, 2000).proportion_ci()), abs=1e-4)


def test_the_interval_covers_the_truth_when_speakers_differ():
    rng = np.random.default_rng(0)
    speakers = np.repeat(np.arange(6), 100)
    trials = [rng.random(600) < rng.beta(18, 2, 6)[speakers] for _ in range(200)]

    def coverage(groups):
        return np.mean([low <= 0.9 <= high for low, high in (accuracy_interval(trial, groups) for trial in trials)])

    assert 0.92 <= coverage(speakers) < 1
    assert coverage(np.arange(600)) < 0.8


def test_a_perfect_score_still_has_an_interval():
    low, high = accuracy_interval(np.ones(60, bool), np.arange(60) % 3)
    assert 0.5 < low < 0.95 and high == 1
