"""What an audit finds, and what a person decides in review."""

from typing import Literal

from msgspec import Struct

from schemas.records import Speaker
from schemas.register import Stretch


class Claim(Struct, frozen=True, gc=False, omit_defaults=True):
    """What a version said of a clip. A finding stands until one of its claims changes; None is not at stake."""

    clip: str
    label: str | None = None
    text: str | None = None
    speaker: str | None = None  # their own name


class Finding(Struct, frozen=True, gc=False, omit_defaults=True):
    kind: str
    suspicion: float  # from 0 to 1
    detail: str
    claims: tuple[Claim, ...]  # the clip to listen to, then any to compare it with
    suggested_label: str | None = None
    suggested_text: str | None = None


class Check(Struct, frozen=True):
    kind: str
    status: Literal["done", "too_weak", "skipped"]
    note: str  # what it rests on, or why it says nothing
    findings: list[Finding] = []


class Audit(Struct, frozen=True):
    """private/reports/audit.json"""

    version: int
    checks: list[Check]
    advice: list[str]


class Decision(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, kw_only=True):
    """A line of private/decisions.jsonl. A field that is left out stays as it was."""

    clip: str
    source: str = ""  # for the reader; the clip is found by its content
    verdict: Literal["accept", "reject", "undo"] | None = None  # undo voids the clip's earlier lines
    text: str | None = None  # empty: the clip has no text
    label: str | None = None
    speaker: Speaker | None = None
    settles: tuple[str, ...] = ()  # the flags that the person saw
    follows: str | None = None  # the clip whose correction of a whole speaker this is a part of; undone with it
    heard: Stretch
    time: str = ""

    def __post_init__(self) -> None:
        # Otherwise a line that was copied and given another id would amend the clip that it was copied from.
        if not self.clip.startswith(self.heard.recording_id):
            raise ValueError("`clip` must begin with `heard.recording_id`")

    @property
    def corrects(self) -> bool:
        return (self.text, self.label, self.speaker) != (None, None, None)
