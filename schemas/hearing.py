"""What the models hear in a recording, as it is cached. Times are milliseconds."""

from msgspec import Struct

SpanMs = tuple[int, int]


class Word(Struct, frozen=True, gc=False, array_like=True):
    text: str
    start: int
    end: int


class Heard(Struct, frozen=True, gc=False, array_like=True):
    """What the recogniser made of a clip. The text is empty for silence, noise and what it only imagined."""

    text: str = ""
    confidence: float = 0.0  # the geometric mean of its tokens' probabilities
    words: tuple[Word, ...] = ()  # if they were asked for
    fits: tuple[float, ...] = ()  # the log-probability of each text that it was asked about


class Gap(Struct, frozen=True, gc=False, array_like=True):
    """A place where a recording might be cut: a pause, or a mere dip in the level."""

    start: int
    end: int
    depth_db: float  # below the speech around it


class Outline(Struct, frozen=True, gc=False, array_like=True):
    gaps: tuple[Gap, ...]  # the first begins the recording, and the last ends it
    passages: tuple[SpanMs, ...]  # all its speech, in pieces that suit the recogniser


class Turn(Struct, frozen=True, gc=False, array_like=True):
    start: int
    end: int
    voice: int  # counted from 1, in order of appearance
