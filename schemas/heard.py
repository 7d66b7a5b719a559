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
    fits: tuple[float | None, ...] = ()  # the log-odds for each text asked about; None if it was not worth trying


class Gap(Struct, frozen=True, gc=False, array_like=True):
    """A place where a recording might be cut: a pause, or a mere dip in the level."""

    start: int
    end: int
    quietest: int
    depth_db: float  # below the speech around it


class Outline(Struct, frozen=True, gc=False, array_like=True):
    gaps: tuple[Gap, ...]  # the first begins the recording, and the last ends it
    passages: tuple[SpanMs, ...]  # all its speech, in pieces that suit the recogniser


class Turn(Struct, frozen=True, gc=False, array_like=True):
    start: int
    end: int
    voice: int  # counted from 1, in order of appearance


class Placed(Struct, frozen=True, gc=False, array_like=True):
    """A sentence of an untimed text."""

    text: str
    span: SpanMs | None  # where it most likely is, if it was said
    chance: float
    sure: bool


class Alignment(Struct, frozen=True, gc=False, array_like=True):
    sentences: tuple[Placed, ...]
    left_over: tuple[SpanMs, ...]  # speech that is in no sure sentence
