"""Normalisation, numbers, diacritics and phonemes. Each verb loads what it needs when first used."""

import importlib
from typing import Any

_VERBS = {
    "normalize": "normalization",
    "diacritize": "prepare",
    "phonemize": "prepare",
    "strip_marks": "letters",
    "fold": "profiles",
    "to_buckwalter": "buckwalter",
    "from_buckwalter": "buckwalter",
    "read_lexicon": "lexicon",
}
__all__ = list(_VERBS)


def __getattr__(name: str) -> Any:
    if name not in _VERBS:
        raise AttributeError(f"module 'corpus.text' has no attribute {name!r}")
    return getattr(importlib.import_module(f"corpus.text.{_VERBS[name]}"), name)
