"""Ranking models, or variants of a corpus."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from pydantic import ValidationError

from corpus.learn.evaluation import evaluate
from corpus.learn.experiments import load_experiment
from corpus.learn.progress import Say, quiet
from corpus.learn.runs import is_run, open_run
from corpus.learn.training import train
from schemas.errors import AswatError
from schemas.experiment import Experiment
from schemas.experiment_results import Evaluation
from schemas.transcription import Transcription


@dataclass(frozen=True)
class Standing:
    """Runs that differ only in their seed. The figures are means over them."""

    model: str
    corpus: str
    protocol: str | None
    runs: list[str]
    test_set: str  # a letter; figures can be compared only within one
    leak: str | None
    interval: tuple[float, float]
    parameters: int
    training_seconds: float


@dataclass(frozen=True)
class ClassifierStanding(Standing):
    accuracy: float
    accuracy_by_seed: list[float]
    accuracy_in_noise: dict[str, float]


@dataclass(frozen=True)
class TranscriberStanding(Standing):
    decoder: str | None
    profile: str
    wer: float
    cer: float
    ser: float
    wer_by_seed: list[float]
    real_time_factor: float | None


def compare(
    paths: Sequence[str | Path],
    models: Sequence[str | Experiment] = ("default",),
    seeds: int = 1,
    *,
    split: str | None = None,
    on: str | Path | None = None,
    noise_snrs_db: Sequence[float] | None = None,
    decoders: Sequence[str] = (),
    say: Say = quiet,
) -> list[ClassifierStanding | TranscriberStanding]:
    """Best first, and every test that leaks last.

    A path is a run, a corpus to train each model on, or a transcriber's saved evaluation, such as `score` writes.
    Each transcriber is scored under those of `decoders` that it has.
    """
    files = {path: _read(Path(path)) for path in paths if Path(path).is_file()}
    runs = [Path(path) for path in paths if is_run(path)]
    corpora = corpora_among(paths)
    plans = [(c, load_experiment(m, corpus=c) if isinstance(m, str) else m) for c in corpora for m in models]
    experiments = [open_run(run).record.experiment for run in runs] + [experiment for _, experiment in plans]
    if not all(experiment.acoustic for experiment in experiments) and (
        files or decoders or any(experiment.acoustic for experiment in experiments)
    ):
        raise AswatError("classifiers have no decoders, and can't be ranked with transcribers")
    runs += [train(corpus, experiment, seed, say=say) for corpus, experiment in plans for seed in range(seeds)]
    groups: dict[Hashable, dict[str, Any]] = defaultdict(dict, {path: {str(path): e} for path, e in files.items()})
    for run in runs:
        say(f"Scoring {run}")
        record = open_run(run).record
        for changes in _decoder_changes(record.experiment, decoders):
            evaluation = evaluate(run, split=split, on=on, noise_snrs_db=noise_snrs_db, changes=changes, say=say)
            groups[record.release.fingerprint, record.experiment, changes][str(run)] = evaluation
    letters: dict[frozenset[str], str] = {}
    standings = []
    for group in groups.values():
        test_sets = frozenset(e.test_set + getattr(e, "profile", "") for e in group.values())
        standings.append(_standing(group, letters.setdefault(test_sets, chr(ord("A") + len(letters)))))
    return sorted(standings, key=lambda s: (bool(s.leak), s.wer if isinstance(s, TranscriberStanding) else -s.accuracy))


def corpora_among(paths: Iterable[str | Path]) -> list[str | Path]:
    return [path for path in paths if not is_run(path) and not Path(path).is_file()]


def _read(path: Path) -> Transcription:
    try:
        return Transcription.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise AswatError(f"{path} is not the JSON of a transcriber's evaluation") from error


def _decoder_changes(experiment: Experiment, decoders: Iterable[str]) -> list[tuple[str, ...]]:
    """A model that has none of those asked for keeps its own."""
    offered = experiment.acoustic.abilities.decoders if experiment.acoustic else ()
    return [(f"decoding.method={name}",) for name in decoders if name in offered] or [()]


def _standing(group: dict[str, Any], test_set: str) -> ClassifierStanding | TranscriberStanding:
    first, *_ = every = list(group.values())
    corpus = first.trained_on or first.tested_on

    def means(*names: str) -> dict[str, Any]:
        return {
            name: None if getattr(first, name) is None else fmean(getattr(e, name) for e in every) for name in names
        }

    shared: dict[str, Any] = {
        **means("training_seconds"),
        "model": first.model,
        "corpus": f"{corpus.name} v{corpus.version}",
        "protocol": first.protocol,
        "runs": list(group),
        "test_set": test_set,
        "leak": next((e.leak for e in every if e.leak), None),
        "interval": (fmean(e.interval[0] for e in every), fmean(e.interval[1] for e in every)),
        "parameters": first.parameters,
    }
    if isinstance(first, Evaluation):
        noises = zip(*(e.by.get("added_noise", []) for e in every), strict=True)
        return ClassifierStanding(
            **shared | means("accuracy"),
            accuracy_by_seed=[e.accuracy for e in every],
            accuracy_in_noise={scores[0].name: fmean(score.accuracy for score in scores) for scores in noises},
        )
    return TranscriberStanding(
        **shared | means("wer", "cer", "ser", "real_time_factor"),
        decoder=first.decoder,
        profile=first.profile,
        wer_by_seed=[e.wer for e in every],
    )
