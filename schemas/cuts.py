"""What the analysis of a recording is asked, and what it answers. Positions are samples at the recording's own rate."""

from msgspec import Struct

from schemas.records import SegmentMode


class Target(Struct, frozen=True, gc=False):
    """An utterance, less all that may change without the audio being redone."""

    span_ms: tuple[int, int] | None
    segment: SegmentMode
    described: bool  # it has a text or a label


class Measures(Struct, frozen=True, gc=False, array_like=True):
    """A clip's quality as it was recorded, before any processing."""

    clipped_share: float  # of its samples
    bandwidth_hz: int
    speech: tuple[tuple[int, int], ...]  # the stretches in which the detector heard it
    start_db: float | None  # the level at each edge against that of the speech; None if no speech was heard
    end_db: float | None


class Cut(Struct, frozen=True, gc=False):
    start: int
    end: int
    snr_db: float | None
    pauses: tuple[tuple[int, int], ...]  # nearby stretches of noise alone
    piece: bool = False  # one of the clips that a target was cut into
    unheard: bool = False  # the detector heard no speech
    amplify: bool = True  # False for what may be noise alone
    measures: Measures | None = None


class Outcome(Struct, frozen=True, gc=False):
    """A target's clips, or why it has none."""

    cuts: tuple[Cut, ...] = ()
    reason: str = ""
    detail: str = ""


class Analysis(Struct, frozen=True, gc=False):
    sample_rate: int
    length: int
    mix: tuple[float, ...]  # a weight for each channel
    digest: str  # of the decoded sound
    damage: str | None
    outcomes: tuple[Outcome, ...]  # one for each target
