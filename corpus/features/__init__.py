"""Filter banks and cepstra, without torch. Every array of frames has a row per frame."""

from corpus.features.extract import extract
from corpus.features.shaping import windows

__all__ = ["extract", "windows"]
