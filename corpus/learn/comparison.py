"""Ranking models, or variants of a corpus."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from corpus.learn.evaluation import NOISE_SNRS_DB, evaluate
from corpus.learn.recogniser import Say, quiet
from corpus.learn.runs import is_run, open_run
from corpus.learn.training import train
from schemas.experiment import Experiment
from schemas.experiment_results import Evaluation


@dataclass(frozen=True)
class Standing:
    """Runs that differ only in their seed. The figures are means over them."""

    model: str
    corpus: str
    protocol: str
    runs: list[str]
    test_set: str  # a letter; figures can be compared only within one
    leak: str | None
    accuracy: float
    interval: tuple[float, float]
    accuracy_by_seed: list[float]
    accuracy_in_noise: dict[str, float]
    parameters: int
    training_seconds: float


def compare(
    paths: Sequence[str | Path],
    models: Sequence[str | Experiment] = ("default",),
    seeds: int = 1,
    *,
    split: str | None = None,
    on: str | Path | None = None,
    noise_snrs_db: Sequence[float] = NOISE_SNRS_DB,
    say: Say = quiet,
) -> list[Standing]:
    """Best first, and every test that leaks last. A path is a run, or a corpus to train each model on."""
    runs = [Path(path) for path in paths if is_run(path)]
    corpora = [path for path in paths if not is_run(path)]
    runs += [train(corpus, model, seed, say=say) for corpus in corpora for model in models for seed in range(seeds)]
    groups: dict[tuple[str, Experiment], dict[str, Evaluation]] = defaultdict(dict)
    for run in runs:
        say(f"Scoring {run}")
        record = open_run(run).record
        evaluation = evaluate(run, split=split, on=on, noise_snrs_db=noise_snrs_db)
        groups[record.release.fingerprint, record.experiment][str(run)] = evaluation
    letters: dict[frozenset[str], str] = {}
    standings = []
    for group in groups.values():
        test_sets = frozenset(evaluation.test_set for evaluation in group.values())
        standings.append(_standing(group, letters.setdefault(test_sets, chr(ord("A") + len(letters)))))
    return sorted(standings, key=lambda standing: (bool(standing.leak), -standing.accuracy))


def _standing(group: dict[str, Evaluation], test_set: str) -> Standing:
    first, *_ = every = list(group.values())
    noises = zip(*(evaluation.by.get("added_noise", []) for evaluation in every), strict=True)
    return Standing(
        model=first.model,
        corpus=f"{first.trained_on.name} v{first.trained_on.version}",
        protocol=first.protocol,
        runs=list(group),
        test_set=test_set,
        leak=next((evaluation.leak for evaluation in every if evaluation.leak), None),
        accuracy=fmean(evaluation.accuracy for evaluation in every),
        interval=(fmean(e.interval[0] for e in every), fmean(e.interval[1] for e in every)),
        accuracy_by_seed=[evaluation.accuracy for evaluation in every],
        accuracy_in_noise={scores[0].name: fmean(score.accuracy for score in scores) for scores in noises},
        parameters=first.parameters,
        training_seconds=fmean(evaluation.training_seconds for evaluation in every),
    )
