"""An evaluation as one self-contained page. The browser draws all text, so Arabic is shaped and ordered rightly."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np
import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined
from pydantic import ValidationError

from corpus.files import write_whole
from corpus.learn.charts import charts_of
from corpus.learn.runs import Run
from schemas.experiment_results import Evaluation, RunRecord
from schemas.transcription import Transcription

MAX_MATRIX_CLASSES = 60  # a larger matrix is unreadable; the JSON still has it
Kind = TypeVar("Kind", Evaluation, Transcription)


def publish(evaluation: Evaluation | Transcription, record: RunRecord | None) -> None:
    page = Path(evaluation.report)
    write_whole(page.with_suffix(".json"), evaluation.model_dump_json().encode())
    write_whole(page, render(evaluation, record).encode())


def saved(page: Path, kind: type[Kind], run: Run, noise_snrs_db: Sequence[float]) -> Kind | None:
    """An earlier evaluation of the same clips. A finished run never changes, so it still holds."""
    if not page.exists():
        return None
    try:
        earlier = kind.model_validate_json(page.with_suffix(".json").read_bytes())
    except (FileNotFoundError, ValidationError):
        return None
    noises = [score.name for score in earlier.by.get("added_noise", [])]
    return earlier if earlier.run == str(run.folder) and noises == [f"{snr:g} dB" for snr in noise_snrs_db] else None


def render(evaluation: Evaluation | Transcription, record: RunRecord | None) -> str:
    loader = PackageLoader("corpus.learn", "pages")
    pages = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    pages.filters["percent"] = lambda share, digits=1: f"{share:.{digits}%}"
    fields: dict[str, object] = {"e": evaluation, "record": record}
    if record:
        fields["charts"] = [chart for chart in charts_of(evaluation, record) if chart.lines]
        fields["settings"] = _settings(record)
    if isinstance(evaluation, Transcription):
        return pages.get_template("words.html.jinja").render(fields)
    errors = np.array(evaluation.confusion) * (1 - np.eye(len(evaluation.classes), dtype=int))
    worst = [divmod(int(cell), len(errors)) for cell in np.argsort(-errors, axis=None, kind="stable")[:10]]
    return pages.get_template("classes.html.jinja").render(
        fields,
        confusions=[(evaluation.classes[a], evaluation.classes[b], errors[a, b]) for a, b in worst if errors[a, b]],
        show_matrix=len(errors) <= MAX_MATRIX_CLASSES,
    )


def _settings(record: RunRecord) -> str:
    unused = set() if record.experiment.acoustic else {"language", "decoding"}
    shown = record.experiment.model_dump(mode="json", exclude_none=True, exclude=unused)
    return yaml.safe_dump(shown, sort_keys=False, allow_unicode=True)
