"""Praat's TextGrid and ELAN: choosing the tiers that hold speech, and who speaks in each."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from corpus.ingest.annotations.cues import Cue, with_speakers
from corpus.speakers.spelling import fold, has_arabic
from corpus.speakers.vocabulary import terms

_PAUSES = {"sil", "sp", "silent", "silence", "<sil>", "<p:>", "<eps>", "#", "_"}
_WORD_GAP_MS, _PHRASE_MS = 200, 15_000


@dataclass
class Tier:
    name: str
    cues: list[Cue]
    participant: str | None = None
    role: str | None = field(init=False)  # aside, words, speakers, plain, or None where the name says nothing
    speaker: str | None = field(init=False)

    def __post_init__(self) -> None:
        # "Ahmed - words" is the Montreal Forced Aligner's way, and "tx@Ahmed" is Toolbox's.
        kind, at, owner = self.name.partition("@")
        words = [word for word in re.split(r"[\s_-]+", kind) if word]
        roles = [terms("tier").get(fold(word)) for word in words]
        numbered = len(words) > 1 and "speakers" in roles and None in roles  # "Speaker 1" is someone's tier
        found = [role for role in ("aside", "speakers", "words", "plain") if role in roles]
        self.role = next((role for role in found if not (numbered and role == "speakers")), None)
        rest = [
            word for word, role in zip(words, roles, strict=True) if role is None or (numbered and role == "speakers")
        ]
        named = owner if at else kind.strip() if len(rest) == len(words) else " ".join(rest)
        self.speaker = self.participant or named or None
        self.cues = sorted(
            (cue for cue in self.cues if cue.text and cue.text.lower() not in _PAUSES), key=lambda c: c.span
        )


def read_textgrid(lines: list[str]) -> list[Tier]:
    from praatio.utilities.textgrid_io import parseTextgridStr

    return [
        Tier(tier["name"], [Cue((_ms(start), _ms(end)), text.strip()) for start, end, text in tier["entries"]])
        for tier in parseTextgridStr("\n".join(lines) + "\n")["tiers"]
        if tier["class"] == "IntervalTier"
    ]


def read_elan(path: Path) -> tuple[list[Tier], list[str]]:
    """Its tiers, and the media files that it links to."""
    from pympi.Elan import Eaf

    document = Eaf(str(path), suppress_version_warning=True)
    tiers = [
        Tier(name, list(_elan_cues(document, name)), _participant(document, name)) for name in document.get_tier_names()
    ]
    links = [media.get("RELATIVE_MEDIA_URL") or media.get("MEDIA_URL") for media in document.media_descriptors]
    return tiers, [link for link in links if link]


def speech_cues(tiers: list[Tier], wanted: Collection[str]) -> list[Cue]:
    if wanted:
        chosen = [tier for tier in tiers if fold(tier.name) in map(fold, wanted)]
        if not chosen:
            raise ValueError(f"it has none of the recipe's tiers, only: {', '.join(tier.name for tier in tiers)}")
    else:
        chosen = _transcripts(tiers)
    cues = [
        Cue(cue.span, None if cue.text == "sounding" else cue.text, tier.speaker)
        for tier in chosen
        for cue in (_phrases(tier.cues) if tier.role == "words" else tier.cues)
    ]
    turns = [Cue(cue.span, None, cue.text) for tier in tiers if tier.role == "speakers" for cue in tier.cues]
    return with_speakers(cues, turns) if cues else turns


def _transcripts(tiers: list[Tier]) -> list[Tier]:
    """Of tiers that describe the same speech, the likeliest transcript: Arabic, and whole sentences."""
    candidates = [tier for tier in tiers if tier.cues and tier.role not in ("aside", "speakers")]
    candidates.sort(key=lambda tier: (not _is_arabic(tier), tier.role == "words", tier.role != "plain"))
    chosen: list[Tier] = []
    for tier in candidates:
        if not any(_repeats(tier, other) for other in chosen):
            chosen.append(tier)
    return chosen


def _repeats(tier: Tier, other: Tier) -> bool:
    if tier.participant and other.participant and tier.participant != other.participant:
        return False
    if tier.role == "words" and tier.speaker in (None, other.speaker):
        return True
    if tier.participant or (_is_arabic(other) and not _is_arabic(tier)):
        covered = with_speakers(tier.cues, [cue._replace(speaker="other") for cue in other.cues])
        same_person = tier.participant is None or tier.participant == other.participant
        if same_person and sum(cue.speaker is not None for cue in covered) > 0.8 * len(covered):
            return True
    spans = {cue.span for cue in other.cues}
    return sum(cue.span in spans for cue in tier.cues) > 0.8 * len(tier.cues)


def _is_arabic(tier: Tier) -> bool:
    return sum(has_arabic(cue.text or "") for cue in tier.cues) > len(tier.cues) / 2


def _phrases(words: list[Cue]) -> list[Cue]:
    """Words that run into each other make one clip."""
    phrases: list[Cue] = []
    for word in words:
        start, end = phrases[-1].span if phrases else (0, -_WORD_GAP_MS)
        if word.span[0] - end < _WORD_GAP_MS and word.span[1] - start <= _PHRASE_MS:
            phrases[-1] = Cue((start, word.span[1]), f"{phrases[-1].text} {word.text}")
        else:
            phrases.append(word)
    return phrases


def _elan_cues(document: Any, tier: str) -> Iterator[Cue]:
    # The parts of a symbolic subdivision all carry their parent's times; a part without times has no clip.
    texts: dict[tuple[int, int], list[str]] = {}
    for start, end, text, *_ in document.get_annotation_data_for_tier(tier):
        if start is not None and end is not None:
            texts.setdefault((start, end), []).append(text.strip())
    origin = int(document.media_descriptors[0].get("TIME_ORIGIN", 0)) if document.media_descriptors else 0
    return (Cue((start + origin, end + origin), " ".join(parts).strip()) for (start, end), parts in texts.items())


def _participant(document: Any, tier: str) -> str | None:
    """A dependent tier is about its parent's speaker."""
    attributes = document.get_parameters_for_tier(tier)
    if name := (attributes.get("PARTICIPANT") or "").strip():
        return name
    parent = attributes.get("PARENT_REF")
    return _participant(document, parent) or Tier(parent, []).speaker if parent else None


def _ms(seconds: str | float) -> int:
    return round(float(seconds) * 1000)
