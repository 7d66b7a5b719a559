"""The small frozen records that ingest hands to a build."""

from typing import Literal

from msgspec import Struct

SegmentMode = Literal["auto", "always", "never", "prompts"]
Origin = Literal["person", "lexicon", "model", "mixed"]


class Traits(Struct, frozen=True, gc=False):
    """What is known of a speaker and their surroundings, in the release's vocabulary."""

    gender: str | None = None
    age_group: str | None = None
    dialect: str | None = None
    condition: str | None = None
    environment: str | None = None
    device: str | None = None


class Speaker(Struct, frozen=True, gc=False):
    """A person, as the user names them. Private: a release holds a pseudonym instead."""

    scope: str  # equal names are one person only within one scope, by default the source's name
    name: str


class Utterance(Struct, frozen=True, gc=False):
    """What the user says about a whole recording, one channel of it, or one timed stretch."""

    span_ms: tuple[int, int] | None = None  # from a timed annotation; None leaves the cutting to the detector
    channel: int | None = None  # counted from 0; None mixes the channels
    speaker: Speaker | None = None
    text: str | None = None  # as supplied; for a labelled clip without one, the words that the label stands for
    buckwalter: bool = False  # the text is in Buckwalter transliteration
    label: str | None = None
    traits: Traits = Traits()
    consent: bool = True  # False: neither this utterance nor any clip that overlaps it is published
    extra: tuple[tuple[str, str], ...] = ()  # other fields; private unless the recipe's privacy section names them
    text_source: Origin = "person"
    speaker_source: Origin = "person"
    lines: tuple[str, ...] = ()  # the text as it was laid out, if that was on several lines
    text_confidence: float | None = None  # of a model's draft, or that a text or label belongs where a model put it
    consent_asked: bool = False  # a sheet asks, so a speaker whom it doesn't list has not consented


class Recording(Struct, frozen=True, gc=False):
    """One audio file. On each channel it has one untimed utterance, or any number of timed ones."""

    source: str  # unique; names the file to the user in rejected.csv and flagged.csv
    path: str  # absolute and local: archives and URLs are already unpacked or fetched
    segment: SegmentMode = "auto"
    utterances: tuple[Utterance, ...] = (Utterance(),)


class Notice(Struct, frozen=True, gc=False):
    """A row of rejected.csv or flagged.csv."""

    source: str
    kind: str  # the reason or the flag, in snake_case
    detail: str = ""


class Plan(Struct, frozen=True):
    """All that ingest found. Each audio file is either among the recordings or rejected."""

    recordings: list[Recording]
    rejected: list[Notice]
    flagged: list[Notice]
