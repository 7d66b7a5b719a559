"""Word, character and sentence errors, by the least edit distance."""

from collections.abc import Hashable, Sequence
from itertools import zip_longest

import numpy as np
from rapidfuzz.distance import Levenshtein
from scipy.special import stdtrit

from schemas.transcription import Rates

Pair = tuple[str, str]


def word_errors(reference: str, hypothesis: str) -> int:
    return Levenshtein.distance(*_numbered(reference.split(), hypothesis.split()))


def token_error_rate(references: Sequence[Sequence[str]], hypotheses: Sequence[Sequence[str]]) -> float:
    errors = sum(Levenshtein.distance(*_numbered(*pair)) for pair in zip(references, hypotheses, strict=True))
    return errors / max(1, sum(map(len, references)))


def aligned(reference: str, hypothesis: str) -> list[Pair]:
    """Each word with its partner, or with nothing if it was dropped or added."""
    said, heard = reference.split(), hypothesis.split()
    return [
        pair
        for _, start, end, first, last in Levenshtein.opcodes(*_numbered(said, heard)).as_list()
        for pair in zip_longest(said[start:end], heard[first:last], fillvalue="")
    ]


class Errors:
    """Counted once for each clip, so that any group of clips can be pooled."""

    def __init__(self, references: Sequence[str], hypotheses: Sequence[str]) -> None:
        self.alignments = list(map(aligned, references, hypotheses))
        self.words = np.array([len(reference.split()) for reference in references])
        self._kinds = np.array(list(map(_kinds, self.alignments)))
        self.wrong_words = self._kinds.sum(1)
        self._characters = np.array(list(map(len, references)))
        self._wrong_characters = np.array(list(map(Levenshtein.distance, references, hypotheses)))

    def rates(self, chosen: np.ndarray | slice = slice(None)) -> Rates:
        substitutions, deletions, insertions = self._kinds[chosen].sum(0).tolist()
        words = int(self.words[chosen].sum())
        return Rates(
            wer=self.wrong_words[chosen].sum() / max(1, words),
            cer=self._wrong_characters[chosen].sum() / max(1, self._characters[chosen].sum()),
            ser=(self.wrong_words[chosen] > 0).mean(),
            words=words,
            substitutions=substitutions,
            deletions=deletions,
            insertions=insertions,
        )

    def interval(self, groups: np.ndarray) -> tuple[float, float]:
        """A 95% interval for the WER of new groups (speakers), from how theirs vary. It is taken on a log scale."""
        index = np.unique(groups, return_inverse=True)[1]
        errors, words = np.bincount(index, self.wrong_words), np.bincount(index, self.words)
        count, total, rate = len(words), errors.sum(), self.rates().wer
        if count < 2:
            return 0.0, max(1.0, rate)
        if not total:
            return 0.0, min(1.0, -np.log(0.025) / max(1, words.sum()))
        variance = count / (count - 1) * ((errors - rate * words) ** 2).sum()
        variance = max(variance, total * (1 - rate), 1)  # never less than if words failed independently
        factor = np.exp(stdtrit(count - 1, 0.975) * np.sqrt(variance) / total)
        return float(rate / factor), float(min(rate * factor, max(1, 2 * rate)))


def _kinds(pairs: list[Pair]) -> tuple[int, int, int]:
    """Substitutions, deletions and insertions."""
    deletions, insertions = sum(not heard for _, heard in pairs), sum(not said for said, _ in pairs)
    return sum(said != heard for said, heard in pairs) - deletions - insertions, deletions, insertions


def _numbered(*sequences: Sequence[Hashable]) -> list[list[int]]:
    """RapidFuzz compares words by their hashes, and takes a word of one letter for that letter's code."""
    numbers: dict[Hashable, int] = {}
    return [[numbers.setdefault(item, len(numbers)) for item in sequence] for sequence in sequences]
