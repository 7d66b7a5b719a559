"""What a run records: run.json, each fold's training.json, and evaluation.json."""

from typing import Literal

from pydantic import BaseModel

from schemas.experiment import Experiment
from schemas.processing import Audio


class ReleaseNote(BaseModel):
    path: str
    name: str
    version: int
    fingerprint: str  # of its shards


class RunRecord(BaseModel):
    aswat_version: str
    experiment: Experiment
    seed: int
    release: ReleaseNote
    audio: Audio  # the corpus's preprocessing, which predictions repeat
    classes: list[str]
    words: dict[str, str]  # the text that each label stands for, where the corpus says
    folds: int
    window_frames: int
    leak: str | None


class Check(BaseModel):
    """A point of the learning curves."""

    epoch: float
    train_loss: float
    train_accuracy: float | None = None
    validation_loss: float | None = None
    validation_accuracy: float | None = None


class History(BaseModel):
    checks: list[Check] = []
    best: int | None = None  # the check whose model was kept
    parameters: int = 0  # for trees, their nodes
    clips: int = 0
    seconds: float = 0
    cpu_seconds: float = 0
    device: str = "cpu"


class Score(BaseModel):
    name: str
    clips: int
    accuracy: float


class ClassScore(BaseModel):
    name: str
    words: str | None
    clips: int
    precision: float
    recall: float
    f1: float
    accuracy: float  # one class against the rest
    auc: float | None
    roc: list[tuple[float, float]]  # false and true positive rates


class Evaluation(BaseModel):
    run: str
    report: str
    model: str
    target: str
    protocol: str
    seed: int
    trained_on: ReleaseNote
    tested_on: ReleaseNote
    split: str
    test_set: str  # equal where two evaluations scored the same recordings
    leak: str | None
    simulated: bool  # some of the scored clips are imitations of an electrolarynx
    clips: int
    speakers: int
    accuracy: float
    interval: tuple[float, float]  # 95%
    interval_over: Literal["speakers", "recordings"]
    precision: float  # this and the next three are means over the classes
    recall: float
    f1: float
    phoneme_error_rate: float
    classes: list[ClassScore]
    confusion: list[list[int]]  # a row per true class
    by: dict[str, list[Score]]
    parameters: int
    training_seconds: float
    training_cpu_seconds: float
    scoring_ms_per_clip: float
    histories: list[History]
