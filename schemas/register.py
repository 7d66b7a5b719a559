"""private/register.json: all that must stay the same from version to version, and can't be worked out again."""

from typing import Literal

from msgspec import Struct, field

FORMAT_VERSION = 1


class Person(Struct, gc=False):
    scope: str
    name: str
    pseudonym: str
    recordings: list[str]  # ids; they identify the person if their name or source is renamed
    withdrawn: bool = False  # was published, and no longer consents


class Stretch(Struct, frozen=True, gc=False):
    """A part of a recording."""

    recording_id: str
    channel: int | None = None  # None is every channel
    start: float = 0
    end: float | None = None  # None is the end of the recording

    def overlaps(self, other: "Stretch") -> bool:
        return (
            self.recording_id == other.recording_id
            and (self.channel == other.channel or None in (self.channel, other.channel))
            and (other.end is None or self.start < other.end - 0.001)
            and (self.end is None or other.start < self.end - 0.001)
        )


class Forgotten(Struct):
    pseudonym: str
    salt: str
    token: str  # a salted hash of scope and name, by which their later recordings are kept out
    speech: list[Stretch]
    erased: bool = False  # False until the last local copy is gone


class Assignment(Struct):
    """Which split each pseudonym and each recording id is in."""

    by: Literal["speaker", "recording"] = "recording"
    speakers: dict[str, str] = field(default_factory=dict)
    recordings: dict[str, str] = field(default_factory=dict)


class Register(Struct):
    format_version: int = FORMAT_VERSION
    last_version: int = 0  # so that a number is never used twice, even if its folder is deleted
    last_serial: int = 0
    people: list[Person] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    assignment: Assignment = field(default_factory=Assignment)
    forgotten: list[Forgotten] = field(default_factory=list)
