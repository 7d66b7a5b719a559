"""Speakers who share a recording, directly or through others, must share a split."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping


def find_circles(
    casts: set[frozenset[str]], seconds: Mapping[str, float], shares: Mapping[str, float]
) -> tuple[list[list[str]], set[str]]:
    """The circles of speakers, and those left out of them, from the set of speakers of each recording.

    A recurring interviewer joins everybody into one circle. The most recurring speakers are left out, one by one,
    until there are enough small circles to fill the smaller splits.
    """
    total = sum(seconds.values())
    needed = (sum(shares.values()) - max(shares.values(), default=0)) * total
    small = 1.5 * min(shares.values(), default=1) * total
    recurring: set[str] = set()
    while True:
        linking = {cast - recurring for cast in casts}
        circles = _connected(linking)
        weights = [sum(seconds[speaker] for speaker in circle) for circle in circles]
        partners = Counter(speaker for cast in linking if len(cast) > 1 for speaker in cast)
        candidates = [
            (partners[speaker], seconds[speaker], speaker)
            for circle, weight in zip(circles, weights, strict=True)
            for speaker in circle
            if weight > small and partners[speaker] > 1
        ]
        if not candidates or sum(weight for weight in weights if weight <= small) >= needed:
            return circles, recurring
        recurring.add(max(candidates)[2])


def _connected(casts: Iterable[frozenset[str]]) -> list[list[str]]:
    neighbours: defaultdict[str, set[str]] = defaultdict(set)
    for cast in casts:
        for speaker in cast:
            neighbours[speaker] |= cast
    circles = []
    for first in sorted(neighbours):
        circle, waiting = [], [first]
        while waiting:
            speaker = waiting.pop()
            if speaker in neighbours:
                circle.append(speaker)
                waiting += neighbours.pop(speaker)
        if circle:
            circles.append(sorted(circle))
    return circles
