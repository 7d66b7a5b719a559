"""From the recordings found to the takes worth analysing: readable, allowed, and each there once."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable

import msgspec

from corpus.pipeline.clips import Take, span_seconds
from corpus.pipeline.consent import DETAILS, Withheld, stretch_of
from corpus.pipeline.contents import Content
from corpus.pipeline.ledger import Ledger, part_name
from schemas.records import Recording, Utterance


def select_takes(recordings: Iterable[tuple[Recording, Content]], withheld: Withheld, ledger: Ledger) -> list[Take]:
    takes = []
    for recording, content in recordings:
        by_channel: defaultdict[int | None, dict[object, Utterance]] = defaultdict(dict)
        for utterance in recording.utterances:
            reason = withheld.touches(content.recording_id) and withheld.reason(stretch_of(content, utterance))
            if reason:
                ledger.drop(recording.source, reason, DETAILS[reason], _part(utterance))
            elif by_channel[utterance.channel].setdefault(utterance.span_ms, utterance) is not utterance:
                ledger.drop(recording.source, "overlap", "another annotation has the same times", _part(utterance))
        if not recording.utterances:
            ledger.drop(recording.source, "no_speech", "its annotations mark no speech")
        takes += [Take(recording, content, channel, tuple(kept.values())) for channel, kept in by_channel.items()]
    return without_duplicates(takes, lambda take: take.content.sha256, ledger)


def without_duplicates(takes: list[Take], identity: Callable[[Take], Hashable], ledger: Ledger) -> list[Take]:
    """Of the files that are the same by `identity`, keep the one of which most is known, and report any conflict."""
    files: defaultdict[Hashable, dict[str, Take]] = defaultdict(dict)
    for take in takes:
        files[identity(take)].setdefault(take.recording.source, take)
    dropped = set()
    for same in files.values():
        if len(same) == 1:
            continue
        kept, *others = sorted((take.recording for take in same.values()), key=lambda r: (-_known(r), r.source))
        for other in others:
            dropped.add(other.source)
            ledger.drop(other.source, "duplicate", f"the same recording as {kept.source}")
            if conflicts := _conflicts(kept, other):
                detail = f"{other.source} is the same recording, with another {' and '.join(conflicts)}"
                ledger.flag(kept.source, "conflicting_duplicate", detail, 1)
    return [take for take in takes if take.recording.source not in dropped]


def _known(recording: Recording) -> int:
    facts = ((u.speaker, u.label, u.text, *msgspec.structs.astuple(u.traits)) for u in recording.utterances)
    return sum(fact is not None for row in facts for fact in row)


def _conflicts(kept: Recording, other: Recording) -> list[str]:
    def values(recording: Recording, field: str) -> set[object]:
        return {getattr(utterance, field) for utterance in recording.utterances} - {None}

    return [field for field in ("label", "speaker", "text") if values(other, field) - values(kept, field)]


def _part(utterance: Utterance) -> str:
    return part_name(utterance.channel, span_seconds(utterance))
