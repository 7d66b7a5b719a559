"""Train and score recognisers on a release. Each verb loads its dependencies when first used."""

from typing import Any

from corpus.lazy import lazy_verbs
from corpus.learn.extra import needing_the_extra

_VERBS = {
    "load_experiment": "experiments",
    "experiment_names": "experiments",
    "experiment_descriptions": "experiments",
    "check_trainable": "planning",
    "train": "training",
    "evaluate": "evaluation",
    "score": "transcription.outside",
    "predict": "prediction",
    "compare": "comparison",
    "corpora_among": "comparison",
    "summary": "summaries",
    "ranking": "summaries",
    "export_onnx": "export",
}
__all__ = list(_VERBS)
_load = lazy_verbs(__name__, _VERBS)


def __getattr__(name: str) -> Any:
    with needing_the_extra():
        return _load(name)
