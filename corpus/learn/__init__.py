"""Train and score recognisers on a release. Each verb loads its dependencies when first used."""

import importlib
from typing import Any

from schemas.errors import AswatError

_VERBS = {
    "load_experiment": "experiments",
    "experiment_names": "experiments",
    "check_trainable": "training",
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


def __getattr__(name: str) -> Any:
    if name not in _VERBS:
        raise AttributeError(f"module 'corpus.learn' has no attribute {name!r}")
    try:
        return getattr(importlib.import_module(f"corpus.learn.{_VERBS[name]}"), name)
    except ModuleNotFoundError as error:
        raise AswatError(f"this needs {error.name}: pip install 'aswat[learn]'") from error
