"""suspect_label: each clip's label is predicted from the other clips, by a kernel ridge classifier.

Its leave-one-out scores have a closed form, so one fit judges every clip. A clip is compared with a bounded number
of landmarks, never with all the others.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import scipy.linalg
from numpy.typing import NDArray
from scipy.special import softmax

from corpus.audio.samples import Samples
from corpus.audit.methods.grouping import Indexes, means, numbered

FEWEST_EXAMPLES = 5  # of a label
LEAST_AGREEMENT = 0.6
_STEPS, _CEPSTRA = 14, 16
_LANDMARKS, _MOST_DIMENSIONS = 2000, 96
_RIDGE = 0.1
_CHUNK = 4096


class Verdicts(NamedTuple):
    predicted: Indexes
    wrong: Samples  # each label's chance of being wrong; 0 where that can't be judged
    judged: NDArray[np.bool_]
    agreement: float  # the share of all the labels that the sound confirms


def word_shape(mel: Samples) -> Samples:
    """Cepstra at even steps through the speech, so that neither its place in the clip nor its pace matters."""
    energy = mel.sum(axis=1)
    floor = np.sort(energy)[len(energy) // 10]
    presence = np.clip(np.log10(energy / max(energy.max() * 10**-3.5, min(3 * floor, energy.max() / 10))), 0, 1)
    progress = np.cumsum(presence + 1e-4)
    steps = np.linspace(0, progress[-1], 2 * _STEPS + 1)[1::2]
    weights = np.exp(-(((progress - steps[:, None]) * _STEPS / progress[-1]) ** 2) * 2) * (presence + 1e-4) + 1e-12
    cepstra = np.log(mel / mel.max() + np.float32(1e-5)) @ _cosines(mel.shape[1])
    shape = (weights / weights.sum(axis=1, keepdims=True)) @ cepstra
    return np.append(shape.ravel(), np.log(progress[-1])).astype(np.float32)


@cache
def _cosines(bands: int) -> Samples:
    return np.cos(np.pi * np.outer(np.arange(bands) + 0.5, np.arange(_CEPSTRA)) / bands).astype(np.float32)


def judge_labels(shapes: Samples, labels: Indexes, speakers: Sequence[str | None]) -> Verdicts:
    """`labels` count from 0, and there are at least two."""
    points = _embedded(_without_voices(shapes, labels, speakers), labels)
    features = _kernel_features(points)
    trusted = np.ones(len(labels), bool)
    for _ in range(2):  # the second fit leaves the first one's suspects out
        scores = _left_out_scores(features, labels, trusted)
        wrong = _chance_of_error(scores, labels)
        trusted = wrong < 0.5
    predicted = scores.argmax(axis=1)
    agrees = predicted == labels
    # A label that the sound seldom confirms, as where two sound alike, can't be said to be wrong on one clip.
    learnt = np.bincount(labels, agrees) / np.bincount(labels) >= LEAST_AGREEMENT
    judged = learnt[labels]
    return Verdicts(predicted, np.where(judged & ~agrees, wrong, 0), judged, float(agrees.mean()))


def _without_voices(shapes: Samples, labels: Indexes, speakers: Sequence[str | None]) -> Samples:
    """Take out each speaker's mean, as far as they say enough different words for it to be their voice alone."""
    shapes = shapes - shapes.mean(axis=0)
    owners = numbered(speakers)
    words = Counter(owner for owner, _ in set(zip(owners.tolist(), labels.tolist(), strict=True)))
    share = np.array([words[owner] / (labels.max() + 1) for owner in range(owners.max() + 1)], np.float32)
    shapes -= (means(shapes, owners) * (share >= 0.8)[:, None])[owners]
    return shapes / (shapes.std(axis=0) + 1e-6)


def _embedded(shapes: Samples, labels: Indexes) -> Samples:
    """Unit vectors in which the ways that takes of one word differ count for less."""
    within = shapes - means(shapes, labels)[labels]
    variances, axes = np.linalg.eigh(within.T @ within / len(within))
    # The fewer the clips, the less their spread can be believed, and the more a wrong label would shape it.
    shrunk = variances + variances.mean() * (0.5 + 5 * shapes.shape[1] / len(shapes)) + 1e-6
    points = shapes @ (axes / np.sqrt(shrunk))
    points = points @ np.linalg.eigh(points.T @ points)[1][:, -_MOST_DIMENSIONS:]
    return points / (np.linalg.norm(points, axis=1, keepdims=True) + 1e-9)


def _kernel_features(points: Samples) -> Samples:
    """Nyström's features of a Gaussian kernel. The points come in no order, so the first are a fair sample."""
    landmarks = points[:_LANDMARKS]
    gram = np.exp(2 * (landmarks @ landmarks.T - 1)) + 1e-3 * np.eye(len(landmarks), dtype=np.float32)
    kernel = points @ landmarks.T
    kernel -= 1
    kernel *= 2
    np.exp(kernel, out=kernel)
    return scipy.linalg.solve_triangular(np.linalg.cholesky(gram), kernel.T, lower=True, overwrite_b=True).T


def _left_out_scores(features: Samples, labels: Indexes, trusted: NDArray[np.bool_]) -> Samples:
    """Each label's score for each clip, from a fit to the trusted clips other than itself."""
    targets = np.zeros((len(labels), labels.max() + 1), np.float32)
    targets[trusted, labels[trusted]] = 1
    doubted = features[~trusted]
    gram = features.T @ features - doubted.T @ doubted + _RIDGE * np.eye(features.shape[1], dtype=np.float32)
    root = np.linalg.cholesky(gram)
    fitted = features @ scipy.linalg.cho_solve((root, True), features.T @ targets)
    chunks = (features[first : first + _CHUNK].T for first in range(0, len(features), _CHUNK))
    leverage = np.concatenate([(scipy.linalg.solve_triangular(root, c, lower=True) ** 2).sum(0) for c in chunks])
    leverage = (np.minimum(leverage, 0.99) * trusted)[:, None]
    return (fitted - leverage * targets) / (1 - leverage)


def _chance_of_error(scores: Samples, labels: Indexes) -> Samples:
    """Fit how sharp the scores are and how many labels are wrong, both on this corpus, and apply Bayes' rule."""
    rates = np.geomspace(0.005, 0.2, 12)[:, None]
    others = scores.shape[1] - 1
    best = None
    for sharpness in np.geomspace(2, 24, 12):
        given = softmax(scores * np.float32(sharpness), axis=1)[np.arange(len(labels)), labels]
        by_error = rates * (1 - given) / others
        likelihood = by_error + (1 - rates) * given
        fits = np.log(likelihood).sum(axis=1)
        if best is None or fits.max() > best[0]:
            best = fits.max(), (by_error / likelihood)[fits.argmax()]
    assert best is not None
    return best[1].astype(np.float32)
