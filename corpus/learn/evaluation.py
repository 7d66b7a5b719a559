"""Scoring a run: on the clips that its protocol held out, or on another corpus."""

import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from corpus.learn import metrics
from corpus.learn.clips import UNKNOWN, Clips
from corpus.learn.held_out import HeldOut, in_noise, training_clips
from corpus.learn.progress import Say, quiet
from corpus.learn.report import publish, saved
from corpus.learn.runs import Run, open_run
from corpus.learn.transcription.evaluation import evaluate_transcriber
from corpus.learn.transcription.scoring import DEFAULT_PROFILE
from corpus.learn.units import sentence_codes
from corpus.release.reader import open_release
from schemas.errors import AswatError
from schemas.experiment_results import Evaluation, Score
from schemas.transcription import Transcription

NOISE_SNRS_DB = (20, 10, 0)


def evaluate(
    run: str | Path,
    *,
    split: str | None = None,
    on: str | Path | None = None,
    noise_snrs_db: Sequence[float] | None = None,
    profile: str | None = None,
    changes: Sequence[str] = (),
    say: Say = quiet,
) -> Evaluation | Transcription:
    """Score a run, and write the result into its folder as JSON and as a page.

    `split` is test or validation; by default test, if there is one. `on` is another corpus, or another version.
    By default only a classifier is also scored in noise. `profile`, and `changes` to the language model or the
    decoder, are for a transcriber.
    """
    opened = open_run(run)
    record = opened.record
    clips = Clips(open_release(on)) if on else training_clips(opened)
    if record.experiment.acoustic:
        held = HeldOut.of(opened, clips, sentence_codes(clips), split, bool(on))
        return evaluate_transcriber(opened, held, profile or DEFAULT_PROFILE, changes, noise_snrs_db or (), say)
    if profile or changes:
        raise AswatError(f"{run} is a classifier, so it has no profile, language model or decoder")
    names, targets = _targets(clips, record.experiment.target, record.classes)
    held = HeldOut.of(opened, clips, targets, split, bool(on))
    return _evaluate_classifier(opened, held, names, NOISE_SNRS_DB if noise_snrs_db is None else noise_snrs_db)


def _evaluate_classifier(run: Run, held: HeldOut, names: list[str], noise_snrs_db: Sequence[float]) -> Evaluation:
    record, page = run.record, run.folder / f"{held.name}.html"
    if earlier := saved(page, Evaluation, run, noise_snrs_db):
        return earlier
    tests = list(zip(run.models, held.examples(record.experiment.features), strict=False))
    started = time.perf_counter()
    probabilities = np.concatenate([model.probabilities(examples) for model, examples in tests])
    seconds = time.perf_counter() - started
    truth = held.targets[held.rows]
    correct = probabilities.argmax(1) == truth
    by = {name: metrics.scores_by(correct, values, codes) for name, values, codes in held.groupings()}
    for snr_db in noise_snrs_db:
        noisy = np.concatenate([model.probabilities(in_noise(examples, snr_db)) for model, examples in tests])
        score = Score(name=f"{snr_db:g} dB", clips=len(truth), accuracy=(noisy.argmax(1) == truth).mean())
        by.setdefault("added_noise", []).append(score)
    probabilities = np.pad(probabilities, ((0, 0), (0, len(names) - len(record.classes))))
    classes, confusion = metrics.class_scores(truth, probabilities, names, record.words)
    tested = [score for score in classes if score.clips]
    evaluation = Evaluation(
        **held.described(page, run),
        accuracy=correct.mean(),
        interval=metrics.accuracy_interval(correct, held.independent),
        precision=float(np.mean([score.precision for score in tested])),
        recall=float(np.mean([score.recall for score in tested])),
        f1=float(np.mean([score.f1 for score in tested])),
        phoneme_error_rate=metrics.phoneme_error_rate(classes),
        classes=classes,
        confusion=confusion.tolist(),
        by=by,
        scoring_ms_per_clip=1000 * seconds / len(truth),
    )
    publish(evaluation, record)
    return evaluation


def _targets(clips: Clips, column: str, known: list[str]) -> tuple[list[str], np.ndarray]:
    """The model's classes followed by any that are new to it, and each clip's index among them."""
    values, codes = clips.coded(column)
    if not set(values) & set(known):
        raise AswatError(f"{clips.note.name} has none of this model's values of {column}")
    names = list(dict.fromkeys(known + values))
    return names, np.array([*map(names.index, values), UNKNOWN])[codes]
