"""Audacity's label tracks and RTTM: a line for each stretch."""

from corpus.ingest.annotations.cues import Cue
from corpus.ingest.times import milliseconds, span_of


def is_audacity(lines: list[str]) -> bool:
    first = next(filter(str.strip, lines), "").split(maxsplit=2)
    # Audacity writes six decimals; a transcript may well begin with two whole numbers.
    timed = len(first) > 1 and all(milliseconds(time) is not None for time in first[:2])
    return timed and (any("\t" in line for line in lines) or not (first[0].isdecimal() or first[1].isdecimal()))


def read_audacity(lines: list[str]) -> list[Cue]:
    cues = []
    for number, line in enumerate(lines, 1):
        if line.strip() and not line.startswith("\\"):  # the frequency range of the label above
            start, end, text, *_ = [*line.split(maxsplit=2), "", ""]
            first, last = milliseconds(start), milliseconds(end)
            if first is None or last is None:
                raise ValueError(f"line {number} is not a start, an end and a label")
            cues.append(Cue((first, last), text.strip() or None))
    return cues


def read_rttm(lines: list[str]) -> dict[str, list[Cue]]:
    """The turns of each recording that the file is about."""
    turns: dict[str, list[Cue]] = {}
    for number, line in enumerate(lines, 1):
        fields = line.split()
        if fields[:1] == ["SPEAKER"]:
            if len(fields) < 8 or milliseconds(fields[3]) is None or milliseconds(fields[4]) is None:
                raise ValueError(f"line {number} is not SPEAKER file channel start duration <NA> <NA> name")
            if span := span_of(fields[3], duration=fields[4]):
                turns.setdefault(fields[1], []).append(Cue(span, None, None if fields[7] == "<NA>" else fields[7]))
    return turns
