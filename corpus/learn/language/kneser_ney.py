"""Interpolated, modified Kneser-Ney smoothing (Chen and Goodman, 1998)."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from corpus.learn.language.ngram import END, NEVER, START, UNKNOWN_WORD, Gram, Ngram

FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)  # for text too small or too regular to estimate them from


def estimate(sentences: Iterable[Sequence[str]], order: int, vocabulary: Iterable[str] = ()) -> Ngram:
    """Every word of the sentences and of `vocabulary`, the end of a sentence and <unk> can follow any context."""
    counts = _adjusted_counts(sentences, order)
    for word in (*vocabulary, END, UNKNOWN_WORD):
        counts[0].setdefault((word,), 0)
    chances: dict[Gram, float] = {(): 1 / len(counts[0])}
    backoffs: dict[Gram, float] = {}
    for level in counts:
        discounts = (0, *_discounts(level))
        totals, spared = defaultdict[Gram, float](float), defaultdict[Gram, float](float)
        for gram, count in level.items():
            totals[gram[:-1]] += count
            spared[gram[:-1]] += discounts[min(count, 3)]
        backoffs |= {context: spared[context] / total if total else 1 for context, total in totals.items()}
        for gram, count in level.items():
            own = (count - discounts[min(count, 3)]) / (totals[gram[:-1]] or 1)
            chances[gram] = own + backoffs[gram[:-1]] * chances[gram[1:]]
    return Ngram({(START,): NEVER} | _logs(chances), _logs(backoffs))


def _adjusted_counts(sentences: Iterable[Sequence[str]], order: int) -> list[Counter[Gram]]:
    """By length. A gram that is shorter than `order`, and starts no sentence, counts the words that precede it."""
    counts: list[Counter[Gram]] = [Counter() for _ in range(order)]
    for sentence in sentences:
        words = (START, *sentence, END)
        for end in range(2, len(words) + 1):
            gram = words[max(0, end - order) : end]
            counts[len(gram) - 1][gram] += 1
    for length in range(order - 1, 0, -1):
        counts[length - 1].update(gram[1:] for gram in counts[length])
    return counts


def _discounts(counts: Counter[Gram]) -> tuple[float, ...]:
    """For grams seen once, twice, and more often."""
    seen = Counter(counts.values())
    if not all(seen[times] for times in (1, 2, 3, 4)):
        return FALLBACK_DISCOUNTS
    rare = seen[1] / (seen[1] + 2 * seen[2])
    discounts = tuple(times - (times + 1) * rare * seen[times + 1] / seen[times] for times in (1, 2, 3))
    return discounts if min(discounts) > 0 else FALLBACK_DISCOUNTS


def _logs(values: dict[Gram, float]) -> dict[Gram, float]:
    return {gram: math.log(value) for gram, value in values.items() if gram}
