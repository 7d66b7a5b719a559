"""All that is settled, or refused, before a run learns anything: its classes, its folds and its folder."""

import hashlib
from importlib.metadata import version
from pathlib import Path

import numpy as np

from corpus.learn import protocols
from corpus.learn.clips import UNKNOWN, Clips, Examples
from corpus.learn.experiments import completed
from corpus.learn.language.sources import files_digest
from corpus.learn.progress import Say, quiet
from corpus.learn.runs import LOCK, Run, is_run, open_run
from corpus.learn.units import Alphabet, sentence_codes, spellings
from corpus.release.reader import open_release
from schemas.errors import AswatError
from schemas.experiment import Experiment
from schemas.experiment_results import RunRecord
from schemas.processing import Audio

Division = tuple[list[str], np.ndarray, list[protocols.Fold]]  # the classes, each clip's target, and the folds


def plan(
    corpus: str | Path, experiment: Experiment, seed: int, run: str | Path | None, say: Say
) -> tuple[Run, Examples, list[protocols.Fold]]:
    clips, experiment = Clips(open_release(corpus)), completed(experiment, experiment.name)
    classes, targets, folds = (_sentences if experiment.acoustic else _classes)(clips, experiment, seed, say)
    record = _describe(clips, experiment, seed, classes, targets, folds)
    planned = Run(Path(run) if run else _default_folder(record), record)
    _check_ours(planned)
    if record.leak:
        say(f"This test leaks: {record.leak}.")
    return planned, Examples(clips, experiment.features, targets, folds[0].train), folds


def _classes(clips: Clips, experiment: Experiment, seed: int, say: Say) -> Division:
    classes, targets = clips.coded(experiment.target)
    folds = protocols.divide(clips, targets, experiment.protocol, seed)
    for fold in folds:
        _check_learnable(fold, classes, targets, experiment.target, say)
    return classes, targets, folds


def _sentences(clips: Clips, experiment: Experiment, seed: int, say: Say) -> Division:
    """A transcriber's classes are its alphabet, and its targets only tell which clips have the same words."""
    targets = sentence_codes(clips)
    if (targets == UNKNOWN).all():
        raise AswatError(f"{clips.note.name} has no text to learn; give it transcripts or labels, or name a --target")
    folds = protocols.divide(clips, targets, experiment.protocol, seed)
    for fold in folds:
        if not len(fold.train):
            raise AswatError("no training clip has a text")
        _check_scorable(fold, "text")
    rows = np.unique(clips.original[np.concatenate([fold.train for fold in folds])])
    return Alphabet.of(spellings(clips, rows, experiment.target), experiment.target).symbols, targets, folds


def check_trainable(corpus: str | Path, experiment: Experiment, seed: int, run: str | Path | None) -> None:
    """Raise what `train` would refuse with, and write nothing."""
    plan(corpus, experiment, seed, run, quiet)


def _check_scorable(fold: protocols.Fold, target: str) -> None:
    if not len(fold.held_out):
        raise AswatError(
            f"no validation or test clip has a {target}, so nothing could be scored; "
            "rebuild with such a split, or use --protocol cross_validation or random"
        )


def _check_learnable(fold: protocols.Fold, classes: list[str], targets: np.ndarray, target: str, say: Say) -> None:
    learnt, scored = set(targets[fold.train].tolist()), set(targets[fold.held_out].tolist())
    if len(learnt) < 2:
        raise AswatError(f"training needs two values of {target}, and the training clips have {len(learnt)}")
    _check_scorable(fold, target)
    if not scored & learnt:
        raise AswatError(f"no {target} of the held-out clips occurs in training; --protocol random would mix them")
    if unseen := scored - learnt:
        say(f"No training clip has {target} {', '.join(classes[c] for c in sorted(unseen))}; it will score 0.")


def _describe(
    clips: Clips,
    experiment: Experiment,
    seed: int,
    classes: list[str],
    targets: np.ndarray,
    folds: list[protocols.Fold],
) -> RunRecord:
    first = folds[0]
    words = clips.commonest("text", targets, first.train) if experiment.target == "label" else {}
    return RunRecord(
        aswat_version=version("aswat"),
        experiment=experiment,
        seed=seed,
        release=clips.note,
        audio=Audio.model_validate(clips.release.manifest.settings["audio"]),
        classes=classes,
        words={classes[target]: text for target, text in sorted(words.items())},
        folds=len(folds),
        window_frames=_window_frames(clips, experiment, first.train),
        leak=protocols.leak(clips, clips.sources[first.train], first.held_out),
        language_digest=files_digest(experiment.language),
    )


def _window_frames(clips: Clips, experiment: Experiment, train: np.ndarray) -> int:
    """A network's input: long enough for nearly every training clip."""
    over_time = experiment.features.over_time
    if over_time != "keep":
        return 1 if over_time == "mean" else over_time
    seconds = np.quantile(clips.seconds[clips.original[train]], 0.98)
    return 1 + round(min(seconds, experiment.training.max_window_seconds) * 1000 / experiment.features.hop_ms)


def _identity(record: RunRecord) -> str:
    return f"{record.release.fingerprint} {record.seed} {record.experiment.model_dump_json()}{record.language_digest}"


def _default_folder(record: RunRecord) -> Path:
    digest = hashlib.sha256(_identity(record).encode()).hexdigest()[:6]
    release = record.release
    return Path("runs", f"{release.name}-v{release.version}-{record.experiment.name}-seed{record.seed}-{digest}")


def _check_ours(run: Run) -> None:
    """The folder must be new, empty, or this very run's."""
    if is_run(run.folder):
        stored = open_run(run.folder).record
        stored.experiment = completed(stored.experiment, str(run.folder))  # its model may have gained a setting since
        if _identity(stored) != _identity(run.record):
            raise AswatError(f"{run.folder} holds a run with another release, settings or seed; choose another --run")
    elif run.folder.exists() and any(path.name != LOCK for path in run.folder.iterdir()):
        raise AswatError(f"{run.folder} holds other files; choose a new folder for --run")
