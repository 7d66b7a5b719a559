"""Training an experiment on a release, from the start or from where it stopped."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout

from corpus.files import write_whole
from corpus.learn import protocols
from corpus.learn.acoustic import acoustic_model_for
from corpus.learn.clips import Examples
from corpus.learn.experiments import load_experiment
from corpus.learn.planning import plan
from corpus.learn.progress import Say, quiet, timed
from corpus.learn.recogniser import recogniser_for
from corpus.learn.runs import HISTORY, LOCK, RECORD, SOURCES, Run
from corpus.learn.transcription.assembly import Assembly
from schemas.errors import AswatError
from schemas.experiment import Experiment
from schemas.experiment_results import History, RunRecord


def train(
    corpus: str | Path,
    model: str | Experiment = "default",
    seed: int = 0,
    run: str | Path | None = None,
    say: Say = quiet,
) -> Path:
    """Train, and return the run's folder. The same call resumes an interrupted run, and leaves a finished one be."""
    experiment = load_experiment(model, corpus=corpus) if isinstance(model, str) else model
    current, examples, folds = plan(corpus, experiment, seed, run, say)
    record = current.record
    try:
        with FileLock(current.folder / LOCK, timeout=0), _freed_if_refused(current):
            write_whole(current.folder / RECORD, record.model_dump_json(indent=2).encode())
            for fold, folder in zip(folds, current.folds, strict=True):
                if not (folder / HISTORY).exists():
                    _train_fold(record, examples.only(fold.train), fold, folder, say)
    except Timeout as error:
        raise AswatError(f"{current.folder} is being trained by another process") from error
    return current.folder


@contextmanager
def _freed_if_refused(run: Run) -> Iterator[None]:
    """A run that is refused before it has learnt anything leaves its folder to the corrected command."""
    try:
        yield
    except AswatError:
        first = run.folds[0]
        if not (first / HISTORY).exists() and not any(first.glob("resume.*")):
            shutil.rmtree(first, ignore_errors=True)
            (run.folder / RECORD).unlink()
        raise


def _train_fold(record: RunRecord, examples: Examples, fold: protocols.Fold, folder: Path, say: Say) -> None:
    say(f"Training {record.experiment.name} on {len(examples):,} clips, into {folder}")
    examples.clips.cache_features(np.concatenate([fold.train, fold.validation]), examples.features)
    folder.mkdir(exist_ok=True)
    np.save(folder / SOURCES, np.unique(examples.clips.sources[fold.train]))
    if record.experiment.acoustic:
        history = _fit_transcriber(record, examples, fold, folder, say)
    else:
        history = recogniser_for(record).fit(examples, examples.only(fold.validation), folder, say)
    history.clips = len(examples)
    write_whole(folder / HISTORY, history.model_dump_json(indent=2).encode())
    for checkpoint in folder.glob("resume.*"):
        checkpoint.unlink()


def _fit_transcriber(record: RunRecord, train: Examples, fold: protocols.Fold, folder: Path, say: Say) -> History:
    assembly = Assembly(record, record.experiment, folder, lambda: (train.clips, fold), say)
    assembly.build_language()  # first, so that a mistake in its files costs no training
    model = acoustic_model_for(record)
    history = model.fit(train, train.only(fold.validation), folder, say)
    with timed(history):
        assembly.transcriber(model)
    return history
