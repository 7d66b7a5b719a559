"""Scoring a run: on the clips that its protocol held out, or on another corpus."""

import hashlib
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow.compute as pc
from pydantic import ValidationError

from corpus.features import extract
from corpus.files import write_whole
from corpus.learn import metrics, protocols
from corpus.learn.clips import UNKNOWN, Clips, Examples
from corpus.learn.report import render
from corpus.learn.runs import Run, open_run
from corpus.release.reader import open_release
from schemas.errors import AswatError
from schemas.experiment import Protocol
from schemas.experiment_results import Evaluation, Score

NOISE_SNRS_DB = (20, 10, 0)
GROUPINGS = ("speaker_id", "dialect", "gender", "age_group", "condition", "subset")


def evaluate(
    run: str | Path,
    *,
    split: str | None = None,
    on: str | Path | None = None,
    noise_snrs_db: Sequence[float] = NOISE_SNRS_DB,
) -> Evaluation:
    """Score a run, and write the result into its folder as JSON and as a page.

    `split` is test or validation; by default test, if there is one. `on` is another corpus, or another version.
    """
    opened = open_run(run)
    record = opened.record
    clips = Clips(open_release(on)) if on else _training_clips(opened)
    names, targets = _targets(clips, record.experiment.target, record.classes)
    split, parts = _held_out(opened, clips, targets, split, bool(on))
    page = opened.folder / (f"{split}-on-{clips.note.fingerprint[:6]}.html" if on else f"{split}.html")
    if (saved := _saved(page, noise_snrs_db)) and saved.run == str(run):
        return saved
    # Another corpus is scored by the first fold's model alone, so that the figure is that of one model.
    tests = [(opened.models[k], Examples(clips, record.experiment.features, targets, p)) for k, p in enumerate(parts)]
    rows = np.concatenate(parts)
    clips.cache_features(rows, record.experiment.features)
    started = time.perf_counter()
    probabilities = np.concatenate([model.probabilities(examples) for model, examples in tests])
    seconds = time.perf_counter() - started
    truth = targets[rows]
    correct = probabilities.argmax(1) == truth
    by = {name: metrics.scores_by(correct, values, codes[rows]) for name, values, codes in _groupings(clips, rows)}
    for snr_db in noise_snrs_db:
        noisy = np.concatenate([model.probabilities(_in_noise(examples, snr_db)) for model, examples in tests])
        score = Score(name=f"{snr_db:g} dB", clips=len(rows), accuracy=(noisy.argmax(1) == truth).mean())
        by.setdefault("added_noise", []).append(score)
    probabilities = np.pad(probabilities, ((0, 0), (0, len(names) - len(record.classes))))
    classes, confusion = metrics.class_scores(truth, probabilities, names, record.words)
    tested = [score for score in classes if score.clips]
    speakers = clips.speakers[rows]
    over_speakers = UNKNOWN not in speakers and len(set(speakers)) > 1
    leaks = (protocols.leak(clips, opened.trained_sources(k), part) for k, part in enumerate(parts))
    evaluation = Evaluation(
        run=str(run),
        report=str(page),
        model=record.experiment.name,
        target=record.experiment.target,
        protocol="release" if on else record.experiment.protocol.name,
        seed=record.seed,
        trained_on=record.release,
        tested_on=clips.note,
        split=split,
        test_set=hashlib.sha256(np.sort(clips.sources[rows]).tobytes()).hexdigest()[:16],
        leak=next(filter(None, leaks), None),
        simulated=bool(pc.any(pc.match_substring(clips.column("augmentation").take(rows), "electrolarynx")).as_py()),
        clips=len(rows),
        speakers=len(set(speakers) - {UNKNOWN}),
        accuracy=correct.mean(),
        interval=metrics.accuracy_interval(correct, speakers if over_speakers else clips.sources[rows]),
        interval_over="speakers" if over_speakers else "recordings",
        precision=float(np.mean([score.precision for score in tested])),
        recall=float(np.mean([score.recall for score in tested])),
        f1=float(np.mean([score.f1 for score in tested])),
        phoneme_error_rate=metrics.phoneme_error_rate(classes),
        classes=classes,
        confusion=confusion.tolist(),
        by=by,
        parameters=opened.histories[0].parameters,
        training_seconds=sum(history.seconds for history in opened.histories),
        training_cpu_seconds=sum(history.cpu_seconds for history in opened.histories),
        scoring_ms_per_clip=1000 * seconds / len(rows),
        histories=opened.histories,
    )
    write_whole(page.with_suffix(".json"), evaluation.model_dump_json().encode())
    write_whole(page, render(evaluation, record).encode())
    return evaluation


def _saved(page: Path, noise_snrs_db: Sequence[float]) -> Evaluation | None:
    """An earlier evaluation of the same clips. A finished run never changes, so it still holds."""
    if not page.exists():
        return None
    try:
        saved = Evaluation.model_validate_json(page.with_suffix(".json").read_bytes())
    except (FileNotFoundError, ValidationError):
        return None
    noises = [score.name for score in saved.by.get("added_noise", [])]
    return saved if noises == [f"{snr_db:g} dB" for snr_db in noise_snrs_db] else None


def _training_clips(run: Run) -> Clips:
    note = run.record.release
    if Path(note.path).is_dir() and (clips := Clips(open_release(note.path))).note.fingerprint == note.fingerprint:
        return clips
    raise AswatError(f"{note.path} has moved or changed since {run.folder} was trained; name a corpus with --on")


def _targets(clips: Clips, column: str, known: list[str]) -> tuple[list[str], np.ndarray]:
    """The model's classes followed by any that are new to it, and each clip's index among them."""
    values, codes = clips.coded(column)
    if not set(values) & set(known):
        raise AswatError(f"{clips.note.name} has none of this model's values of {column}")
    names = list(dict.fromkeys(known + values))
    return names, np.array([*map(names.index, values), UNKNOWN])[codes]


def _held_out(
    run: Run, clips: Clips, targets: np.ndarray, split: str | None, by_release: bool
) -> tuple[str, list[np.ndarray]]:
    protocol = run.record.experiment.protocol
    folds = protocols.divide(clips, targets, Protocol() if by_release else protocol, run.record.seed)
    split = split or ("test" if len(folds[0].test) else "validation")
    parts = [fold.test if split == "test" else fold.validation for fold in folds]
    if split not in ("test", "validation") or not len(parts[0]):
        raise AswatError(f"there are no {split} clips to score")
    return split, parts


def _groupings(clips: Clips, rows: np.ndarray) -> Iterator[tuple[str, list[str], np.ndarray]]:
    for name in GROUPINGS:
        values, codes = clips.coded(name)
        if (codes[rows] != UNKNOWN).any():
            yield name.removesuffix("_id"), values, codes


def _in_noise(examples: Examples, snr_db: float) -> Iterator[np.ndarray]:
    """The clips' features after white noise is added; a clip gets the same noise whatever the model."""
    clips = examples.clips
    for row, samples in clips.audio(examples.rows):
        noise = np.random.default_rng(clips.sources[row]).standard_normal(len(samples), np.float32)
        noisy = samples + noise * samples.std() * 10 ** (-snr_db / 20)
        yield extract(noisy, clips.release.manifest.sample_rate, examples.features)
