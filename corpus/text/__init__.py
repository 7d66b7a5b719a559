"""Normalisation, numbers, diacritics and phonemes. Each verb loads what it needs when first used."""

from corpus.lazy import lazy_verbs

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
__getattr__ = lazy_verbs(__name__, _VERBS)
