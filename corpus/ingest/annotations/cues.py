"""What every timed format comes down to."""

from collections.abc import Sequence
from typing import NamedTuple

from corpus.ingest.times import Span


class Cue(NamedTuple):
    span: Span
    text: str | None = None
    speaker: str | None = None


def with_speakers(cues: Sequence[Cue], turns: Sequence[Cue]) -> list[Cue]:
    """Give each cue that has no speaker the one who talks longest during it."""
    waiting = sorted(turns, key=lambda turn: turn.span, reverse=True)
    active: list[Cue] = []
    named = []
    for cue in sorted(cues, key=lambda cue: cue.span):
        while waiting and waiting[-1].span[0] < cue.span[1]:
            active.append(waiting.pop())
        active = [turn for turn in active if turn.span[1] > cue.span[0]]
        talk: dict[str | None, int] = {}
        for turn in active:
            if (shared := min(turn.span[1], cue.span[1]) - max(turn.span[0], cue.span[0])) > 0:
                talk[turn.speaker] = talk.get(turn.speaker, 0) + shared
        named.append(cue._replace(speaker=cue.speaker or max(talk, key=talk.__getitem__, default=None)))
    return named
