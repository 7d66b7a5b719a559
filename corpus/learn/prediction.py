"""Recognising raw recordings, prepared as the model's corpus was."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from corpus.audio.cuts import find_cuts
from corpus.audio.preprocess import finish_cuts, preprocess
from corpus.audio.samples import Samples
from corpus.audio.scan import scan
from corpus.features import extract
from corpus.learn.acoustic import acoustic_model_for
from corpus.learn.progress import Say, quiet
from corpus.learn.runs import Run, open_run
from corpus.learn.transcription.assembly import assemblies
from schemas.cuts import Target
from schemas.errors import AswatError, Unusable
from schemas.processing import Audio


@dataclass(frozen=True)
class Prediction:
    file: str
    label: str | None = None
    words: str | None = None
    probability: float | None = None
    error: str | None = None  # why the file has no label

    def __str__(self) -> str:
        return f"{self.file}\t{self.label}\t{self.probability:.3f}\t{self.words or ''}"


@dataclass(frozen=True)
class Transcript:
    file: str
    text: str | None = None
    spelled: tuple[str, ...] = ()  # its words that are not in the lexicon
    phonemes: str | None = None
    error: str | None = None

    def __str__(self) -> str:
        return "\t".join([self.file, self.text or "", *filter(None, [self.phonemes])])


def predict(
    run: str | Path, files: Iterable[str | Path], changes: Sequence[str] = (), say: Say = quiet
) -> Iterator[Prediction | Transcript]:
    """A prediction for each file, in order. `changes` are to a transcriber's language model or decoder."""
    opened = open_run(run)
    if opened.record.experiment.acoustic:
        return _transcribed(opened, map(str, files), changes, say)
    if changes:
        raise AswatError(f"{run} is a classifier, so it has no language model or decoder")
    return _classified(opened, map(str, files))


def _transcribed(run: Run, files: Iterable[str], changes: Sequence[str], say: Say) -> Iterator[Transcript]:
    record = run.record
    transcriber = assemblies(run, changes, say)[0].transcriber(next(run.loaded(acoustic_model_for)))
    for file in files:
        words, phonemes = list[str](), list[str | None]()
        try:
            for samples in _sentences(file, record.audio):
                heard = transcriber.acoustic.hear(
                    extract(samples, record.audio.sample_rate, record.experiment.features)
                )
                words += transcriber.decode(heard).words
                phonemes.append(transcriber.phonemes(heard))
        except (Unusable, OSError) as error:
            yield Transcript(file, error=str(error))
            continue
        spelled = tuple(word for word in words if word not in transcriber.knowledge.lexicon.vocabulary)
        yield Transcript(file, " ".join(words), spelled, " ".join(filter(None, phonemes)) or None)


def _sentences(file: str, settings: Audio) -> Iterator[Samples]:
    """The file trimmed; or, if that leaves it longer than the corpus's clips may be, cut at its pauses."""
    found = scan(file, settings.vad)
    targets = Target(None, "auto", described=True), Target(None, "always", described=False)
    whole, pieces = find_cuts(found, targets, settings)
    outcome = pieces if whole.reason == "too_long" else whole
    if not outcome.cuts:
        raise Unusable(outcome.reason, outcome.detail)
    return (finished.samples for _, finished in finish_cuts(file, found.mix, outcome.cuts, settings))


def _classified(run: Run, files: Iterable[str]) -> Iterator[Prediction]:
    """The folds of a cross-validation vote."""
    record, models = run.record, run.models
    for file in files:
        try:
            frames = extract(preprocess(file, record.audio), record.audio.sample_rate, record.experiment.features)
        except (Unusable, OSError) as error:
            yield Prediction(file, error=str(error))
            continue
        probabilities = np.mean([model.probabilities([frames])[0] for model in models], axis=0)
        label = record.classes[probabilities.argmax()]
        yield Prediction(file, label, record.words.get(label), float(probabilities.max()))
