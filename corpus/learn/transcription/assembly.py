"""Putting a fold's transcriber together. Its language model and its weights are made once, and kept in the fold.

A run's own are made in training. Others, for changed settings, get folders and files named after those settings.
"""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np
from filelock import FileLock

from corpus.files import write_whole
from corpus.learn.acoustic import AcousticModel
from corpus.learn.clips import Clips, Examples
from corpus.learn.decoding.words import Weights
from corpus.learn.experiments import redecoded
from corpus.learn.held_out import folds_of, training_clips
from corpus.learn.language import knowledge
from corpus.learn.language.sources import files_digest
from corpus.learn.progress import Say
from corpus.learn.protocols import Fold
from corpus.learn.runs import Run
from corpus.learn.transcription import tuning
from corpus.learn.transcription.transcriber import Transcriber
from corpus.learn.units import VALIDATION_CLIPS, Alphabet, sentence_codes, sentences
from schemas.experiment import Experiment
from schemas.experiment_results import RunRecord

Divided = tuple[Clips, Fold]


@dataclass
class Assembly:
    record: RunRecord
    experiment: Experiment  # the record's, perhaps with another language model or decoder
    fold_folder: Path
    trained_on: Callable[[], Divided]  # called only if something has to be made, since the corpus may be gone
    say: Say
    adapted_to: Divided | None = None  # another corpus, whose validation clips tune it and whose sentences are held out

    @cached_property
    def folder(self) -> Path:
        settings = self.experiment.language
        if settings == self.record.experiment.language and not self.adapted_to:
            return self.fold_folder / "language"
        corpus = self.adapted_to[0].note.fingerprint if self.adapted_to else ""
        return self.fold_folder / f"language-{short_digest(settings.model_dump_json(), files_digest(settings), corpus)}"

    @property
    def weights_file(self) -> Path:
        settings = self.experiment.decoding.model_dump_json(exclude={"method"})
        return self.folder / f"{self.experiment.decoder}-{short_digest(settings)}.json"

    def build_language(self) -> None:
        if knowledge.is_built(self.folder):
            return
        (clips, fold), units = self.trained_on(), self.experiment.target
        held_out = [
            sentence
            for corpus, parts in filter(None, [(clips, fold), self.adapted_to])
            for sentence in sentences(corpus, np.concatenate([parts.validation, parts.test]), units)
        ]
        validation = self._validation()
        material = knowledge.Material(clips, fold.train, sentences(validation.clips, validation.rows, units), held_out)
        with FileLock(self.folder / ".lock"):
            if not knowledge.is_built(self.folder):
                knowledge.build(
                    self.folder, self.experiment.language, material, self._alphabet, self.record.seed, self.say
                )

    def transcriber(self, acoustic: AcousticModel) -> Transcriber:
        self.build_language()
        known = knowledge.load(self.folder, self.experiment.language, self._alphabet)
        untuned = Transcriber(acoustic, known, self.experiment, Weights(**tuning.given_weights(self.experiment)))
        if not tuning.open_weights(self.experiment):
            return untuned
        if not self.weights_file.exists():
            write_whole(self.weights_file, json.dumps(self._tuned(untuned)._asdict()).encode())
        return replace(untuned, weights=Weights(**json.loads(self.weights_file.read_bytes())))

    @property
    def _alphabet(self) -> Alphabet:
        return Alphabet(self.record.classes, self.experiment.target)

    def _validation(self) -> Examples:
        adapted = self.adapted_to
        clips, fold = adapted if adapted and len(adapted[1].validation) else self.trained_on()
        return Examples(clips, self.experiment.features, np.zeros(len(clips.original), int), fold.validation)

    def _tuned(self, transcriber: Transcriber) -> Weights:
        examples = self._validation().sample(VALIDATION_CLIPS)
        if not len(examples):
            self.say("There are no validation clips, so the decoder keeps its default weights")
            return transcriber.weights
        self.say(f"Tuning the {self.experiment.decoder} decoder on {len(examples):,} validation clips")
        heard = list(map(transcriber.acoustic.hear, examples))
        return tuning.tuned(transcriber, heard, sentences(examples.clips, examples.rows, self.experiment.target))


def assemblies(run: Run, changes: Sequence[str], say: Say, other: Clips | None = None) -> list[Assembly]:
    """One for each fold. Changed settings are tuned for the `other` corpus; unchanged ones meet it as they are."""
    experiment = redecoded(run.record.experiment, changes)
    adapted_to = None
    if other and experiment != run.record.experiment:
        adapted_to = other, folds_of(run, other, sentence_codes(other), foreign=True)[0]
    return [
        Assembly(run.record, experiment, folder, partial(_trained_on, run, k), say, adapted_to)
        for k, folder in enumerate(run.folds)
    ]


def _trained_on(run: Run, number: int) -> Divided:
    clips = training_clips(run, "a new language model or decoder is made from it, so put it back")
    return clips, folds_of(run, clips, sentence_codes(clips), foreign=False)[number]


def short_digest(*parts: str) -> str:
    return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:6]
