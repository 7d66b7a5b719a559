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
    classes: list[str]  # of a transcriber, its alphabet
    words: dict[str, str]  # the text that each label stands for, where the corpus says
    folds: int
    window_frames: int
    leak: str | None
    language_digest: str = ""  # of the files that the language model was made from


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


class Scored(BaseModel):
    """What is said of every test. A system from elsewhere has no run, and so leaves the defaults."""

    run: str | None = None
    report: str
    model: str
    target: str | None = None
    protocol: str | None = None
    seed: int | None = None
    trained_on: ReleaseNote | None = None
    tested_on: ReleaseNote
    split: str
    test_set: str  # equal where two evaluations scored the same recordings
    leak: str | None = None
    simulated: bool  # some of the scored clips are imitations of an electrolarynx
    clips: int
    speakers: int
    interval: tuple[float, float]  # 95%, of the accuracy or the WER
    interval_over: Literal["speakers", "recordings"]
    parameters: int = 0
    training_seconds: float = 0
    training_cpu_seconds: float = 0
    histories: list[History] = []


class Evaluation(Scored):
    accuracy: float
    precision: float  # this and the next three are means over the classes
    recall: float
    f1: float
    phoneme_error_rate: float
    classes: list[ClassScore]
    confusion: list[list[int]]  # a row per true class
    by: dict[str, list[Score]]
    scoring_ms_per_clip: float
