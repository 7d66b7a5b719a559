"""The clips that a system is scored on, and what every evaluation says about them."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.compute as pc

from corpus.features import extract
from corpus.learn import protocols
from corpus.learn.clips import UNKNOWN, Clips, Examples
from corpus.learn.runs import Run
from corpus.release.reader import open_release
from schemas.errors import AswatError
from schemas.experiment import Protocol
from schemas.experiment_features import Features

GROUPINGS = ("speaker_id", "dialect", "gender", "age_group", "condition", "subset")


@dataclass(frozen=True)
class HeldOut:
    clips: Clips
    targets: np.ndarray
    split: str
    parts: list[np.ndarray]  # the rows of each fold
    foreign: bool  # not the corpus that was trained on

    @classmethod
    def of(cls, run: Run | None, clips: Clips, targets: np.ndarray, split: str | None, foreign: bool) -> "HeldOut":
        folds = folds_of(run, clips, targets, foreign)
        split = split or ("test" if len(folds[0].test) else "validation")
        parts = [fold.test if split == "test" else fold.validation for fold in folds]
        if split not in ("test", "validation") or not len(parts[0]):
            raise AswatError(f"there are no {split} clips to score")
        return cls(clips, targets, split, parts, foreign)

    @cached_property
    def rows(self) -> np.ndarray:
        return np.concatenate(self.parts)

    @property
    def name(self) -> str:
        return f"{self.split}-on-{self.clips.note.fingerprint[:6]}" if self.foreign else self.split

    @property
    def independent(self) -> np.ndarray:
        """What an interval is taken over: each clip's speaker, or failing that its recording."""
        return (self.clips.speakers if self._has_speakers else self.clips.sources)[self.rows]

    def values(self, column: str) -> list[Any]:
        return self.clips.column(column).take(self.rows).to_pylist()

    def examples(self, features: Features) -> list[Examples]:
        self.clips.cache_features(self.rows, features)
        return [Examples(self.clips, features, self.targets, part) for part in self.parts]

    def groupings(self) -> Iterator[tuple[str, list[str], np.ndarray]]:
        """Each column that says anything, with its values and each scored clip's index among them."""
        for name in GROUPINGS:
            values, codes = self.clips.coded(name)
            if (codes[self.rows] != UNKNOWN).any():
                yield name.removesuffix("_id"), values, codes[self.rows]

    def described(self, page: Path, run: Run | None) -> dict[str, Any]:
        """The fields of `Scored` that no prediction changes."""
        clips, rows = self.clips, self.rows
        fields = {
            "report": str(page),
            "tested_on": clips.note,
            "split": self.split,
            "test_set": hashlib.sha256(np.sort(clips.sources[rows]).tobytes()).hexdigest()[:16],
            "simulated": bool(
                pc.any(pc.match_substring(clips.column("augmentation").take(rows), "electrolarynx")).as_py()
            ),
            "clips": len(rows),
            "speakers": len(set(clips.speakers[rows]) - {UNKNOWN}),
            "interval_over": "speakers" if self._has_speakers else "recordings",
        }
        return fields | self._of_run(run) if run else fields

    @property
    def _has_speakers(self) -> bool:
        speakers = self.clips.speakers[self.rows]
        return UNKNOWN not in speakers and len(set(speakers)) > 1

    def _of_run(self, run: Run) -> dict[str, Any]:
        record, histories = run.record, run.histories
        leaks = (protocols.leak(self.clips, run.trained_sources(k), part) for k, part in enumerate(self.parts))
        return {
            "run": str(run.folder),
            "model": record.experiment.name,
            "target": record.experiment.target,
            "protocol": "release" if self.foreign else record.experiment.protocol.name,
            "seed": record.seed,
            "trained_on": record.release,
            "leak": next(filter(None, leaks), None),
            "parameters": histories[0].parameters,
            "training_seconds": sum(history.seconds for history in histories),
            "training_cpu_seconds": sum(history.cpu_seconds for history in histories),
            "histories": histories,
        }


def folds_of(run: Run | None, clips: Clips, targets: np.ndarray, foreign: bool) -> list[protocols.Fold]:
    """Another corpus is divided by its own splits, so the first fold's model alone is scored on it."""
    if foreign or not run:
        return protocols.divide(clips, targets, Protocol(), 0)
    return protocols.divide(clips, targets, run.record.experiment.protocol, run.record.seed)


def training_clips(run: Run, advice: str = "name a corpus with --on") -> Clips:
    note = run.record.release
    if Path(note.path).is_dir() and (clips := Clips(open_release(note.path))).note.fingerprint == note.fingerprint:
        return clips
    raise AswatError(f"{note.path} has moved or changed since {run.folder} was trained; {advice}")


def in_noise(examples: Examples, snr_db: float) -> Iterator[np.ndarray]:
    """The clips' features after white noise is added; a clip gets the same noise whatever the model."""
    clips = examples.clips
    for row, samples in clips.audio(examples.rows):
        noise = np.random.default_rng(clips.sources[row]).standard_normal(len(samples), np.float32)
        noisy = samples + noise * samples.std() * 10 ** (-snr_db / 20)
        yield extract(noisy, clips.release.manifest.sample_rate, examples.features)
