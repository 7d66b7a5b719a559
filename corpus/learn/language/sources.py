"""The text that a language model learns from, kept clear of the sentences that it will be tested on."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from corpus import text
from corpus.files import sha256_of
from corpus.ingest.decoding import read_lines
from corpus.learn.language.ngram import Gram
from corpus.learn.units import written
from corpus.text.profiles import fold
from schemas.errors import AswatError
from schemas.experiment_transcribers import Language

TELLING_WORDS = 6  # a shorter sentence may turn up inside another by chance


def files_digest(settings: Language) -> str:
    if missing := [path for path in settings.files if not Path(path).is_file()]:
        raise AswatError(f"language: there is no file {missing[0]}")
    return " ".join(sha256_of(path)[:16] for path in settings.files)


def read_sentences(path: str, units: str, dialect: str | None) -> list[str]:
    """As a transcriber of these units would write them. Vowels and numbers follow the corpus's dialect."""
    lines = read_lines(path)
    if any("\0" in line for line in lines):
        raise AswatError(f"{path} is not plain text")
    spoken = text.diacritize if units == "vowelled" else text.normalize
    if not (found := [sentence for line in lines if (sentence := written(spoken(line, dialect), units))]):
        raise AswatError(f"{path} holds no words")
    return found


def without(held_out: Iterable[str], lines: Iterable[str]) -> Iterator[str]:
    """The lines that neither are one of those sentences nor quote a long one, however their hamzas are spelled."""
    by_start: dict[Gram, set[Gram]] = defaultdict(set)
    for words in map(_folded, held_out):
        by_start[words[:TELLING_WORDS]].add(words)
    for line in lines:
        words = _folded(line)
        starts = range(max(1, len(words) - TELLING_WORDS + 1))
        candidates = ((at, held) for at in starts for held in by_start.get(words[at : at + TELLING_WORDS], ()))
        if not any(words[at : at + len(held)] == held for at, held in candidates):
            yield line


def sentence_digest(sentence: str) -> int:
    return int.from_bytes(hashlib.sha256(fold(sentence, "lenient").encode()).digest()[:7])


def _folded(sentence: str) -> Gram:
    return tuple(fold(sentence, "lenient").split())
