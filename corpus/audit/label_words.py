"""Telling a text that only spells out its label, and so must change with it, from a transcript."""

from collections import Counter
from collections.abc import Iterable


def usual_words(clips: Iterable[tuple[str | None, str | None]]) -> dict[str, str]:
    """From each clip's label and text: the text that most of a label's clips share, for the labels that have one."""
    pairs = Counter(clips)
    totals = Counter(label for label, _ in pairs.elements())
    return {
        label: text for (label, text), count in pairs.items() if label and text and count > max(totals[label] / 2, 1)
    }
