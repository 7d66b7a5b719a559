"""The part of a recipe that says which clips are too poor to publish, and which a person should listen to."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from schemas.base import OFF, Section


def _off_is_none(value: Any) -> Any:
    """In a recipe null means the default, so it can't mean off."""
    return None if str(value).lower() in OFF else value


_OR_OFF = BeforeValidator(_off_is_none, json_schema_input_type=float | Literal[False, "off"] | None)
Share = Annotated[Annotated[float, Field(ge=0, le=1)] | None, _OR_OFF]
Decibels = Annotated[Annotated[float, Field(ge=-60, le=100)] | None, _OR_OFF]
Positive = Annotated[Annotated[float, Field(gt=0)] | None, _OR_OFF]


class Thresholds(Section):
    """Bounds on a clip's measurements, taken before any processing. false turns one off."""

    min_snr_db: Decibels = None
    max_clipped_share: Share = None
    """Of the samples."""
    min_bandwidth_hz: Positive = None
    """The highest frequency that the recording really holds."""
    min_band_share: Share = None
    """Of the band that both the file's and the release's rate could hold. 8 kHz sound saved at 48 kHz fills half."""
    min_speech_share: Share = None
    max_edge_db: Decibels = None
    """The level at the start or the end against that of the speech. Near 0, a word is cut off."""
    min_letters_per_second: Positive = None
    """The text's letters for each second of speech."""
    max_letters_per_second: Positive = None


class Reject(Thresholds):
    """A clip past one of these is left out, unless a person has accepted it in review."""

    max_clipped_share: Share = 0.5


class Flag(Thresholds):
    """A clip past one of these is published, and listed in flagged.csv."""

    min_snr_db: Decibels = 3
    max_clipped_share: Share = 0.01
    min_band_share: Share = 0.55
    min_speech_share: Share = 0.1
    max_edge_db: Decibels = -6
    min_letters_per_second: Positive = 1.5
    max_letters_per_second: Positive = 25


class Quality(Section):
    reject: Reject = Reject()
    flag: Flag = Flag()
    most_flags: int = Field(50, ge=1)
    """A fault of over a quarter of the clips is the corpus's nature, so only this many of the worst are flagged."""
