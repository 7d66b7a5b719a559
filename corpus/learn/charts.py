"""The learning curves and ROC curves of a report, as points and ticks for its template to draw."""

from dataclasses import dataclass

import numpy as np

from schemas.experiment_results import Evaluation, RunRecord
from schemas.transcription import Transcription


@dataclass(frozen=True)
class Line:
    name: str
    style: str
    points: list[tuple[float, float]]


@dataclass(frozen=True)
class Chart:
    title: str
    x_name: str
    lines: list[Line]
    percent: bool = False

    def ticks(self, axis: int) -> list[float]:
        """Round values from at or under the least to at or over the greatest."""
        values = [point[axis] for line in self.lines for point in line.points]
        low, high = min(values), max(values)
        span = high - low or 0.04
        power = 10 ** np.floor(np.log10(span / 5))
        step = next(power * factor for factor in (1, 2, 5, 10) if span / (power * factor) <= 5)
        last = np.ceil(high / step - 1e-9)
        return (step * np.arange(min(np.floor(low / step + 1e-9), last - 1), last + 1)).round(8).tolist()


def charts_of(evaluation: Evaluation | Transcription, record: RunRecord) -> list[Chart]:
    def curves(measure: str, parts: tuple[str, ...]) -> list[Line]:
        lines = [
            Line(part, part, [(check.epoch, getattr(check, f"{part}_{measure}")) for check in history.checks])
            for history in evaluation.histories
            for part in parts
        ]
        return [line for line in lines if line.points and line.points[0][1] is not None]

    both = ("train", "validation")
    if isinstance(evaluation, Transcription):
        accuracy = Chart("Token accuracy", "epoch", curves("accuracy", both), percent=True)
        return [Chart("Loss", "epoch", curves("loss", both)), accuracy]
    rocs = [
        Line(f"{score.words or score.name}: AUC {score.auc:.4f}", "roc", score.roc)
        for score in evaluation.classes
        if score.roc
    ]
    return [
        # An HMM's training loss is a likelihood, on another scale than its validation loss.
        Chart("Loss", "epoch", curves("loss", ("train",) if record.experiment.hmm else both)),
        Chart("Accuracy", "epoch", curves("accuracy", both), percent=True),
        Chart("ROC of each class", "false positive rate", rocs, percent=True),
    ]
