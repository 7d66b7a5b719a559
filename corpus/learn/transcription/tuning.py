"""Choosing a decoder's weights by the errors that they make on validation clips."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from corpus.learn.decoding.words import Weights
from corpus.learn.transcription.errors import word_errors
from corpus.learn.transcription.transcriber import Transcriber
from schemas.experiment import Experiment

# One weight at a time, in this order. The bonus must make up for the language model's cost, so it follows it.
CANDIDATES = {
    "language_weight": (0, 0.25, 0.5, 1, 1.5, 2),
    "spelling_penalty": (-10, -5, 0, 5, 10, 20),
    "word_bonus": (-4, -2, 0, 2, 4),
    "neural_share": (0, 0.5, 1),
}


def weights_in_use(experiment: Experiment) -> list[str]:
    decoder = experiment.decoder
    used = {
        "language_weight": decoder not in ("greedy", "viterbi"),
        "spelling_penalty": decoder == "hybrid",
        "word_bonus": decoder != "greedy",
        "neural_share": bool(experiment.language.neural),
    }
    return [name for name in CANDIDATES if used[name]]


def given_weights(experiment: Experiment) -> dict[str, float]:
    return experiment.decoding.model_dump(include=set(CANDIDATES), exclude_none=True)


def open_weights(experiment: Experiment) -> list[str]:
    return [name for name in weights_in_use(experiment) if name not in given_weights(experiment)]


def tuned(transcriber: Transcriber, heard: Sequence[Any], references: Sequence[str]) -> Weights:
    """Each weight moves up, then down, until the errors rise; and stays where it is unless they fall."""

    @cache
    def errors(weights: Weights) -> int:
        trial = replace(transcriber, weights=weights)
        return sum(map(word_errors, references, (" ".join(trial.decode(clip).words) for clip in heard)))

    best = transcriber.weights
    for name in open_weights(transcriber.experiment):
        start, values = getattr(best, name), CANDIDATES[name]
        for onward in ([v for v in values if v > start], [v for v in reversed(values) if v < start]):
            for trial in (best._replace(**{name: value}) for value in onward):
                if errors(trial) > errors(best):
                    break
                best = min(best, trial, key=errors)
    return best
