"""Keeping out the speech of those who did not consent, or asked to be forgotten."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from corpus.pipeline.clips import span_seconds
from corpus.pipeline.contents import Content
from corpus.speakers.register import identity, is_forgotten
from schemas.records import Recording, Speaker, Utterance
from schemas.register import Register, Stretch

DETAILS = {
    "no_consent": "somebody who has not consented speaks here",
    "forgotten": "somebody who asked to be forgotten speaks here",
}


class Withheld:
    """The stretches that may not be published, under whatever name or speaker they turn up."""

    def __init__(self, recordings: Iterable[tuple[Recording, Content]], register: Register) -> None:
        self._stretches: defaultdict[str, list[tuple[Stretch, str]]] = defaultdict(list)
        self.refusing: set[Speaker] = set()
        for entry in register.forgotten:
            for stretch in entry.speech:
                self._stretches[stretch.recording_id].append((stretch, "forgotten"))
        self._forgotten = forgotten = cache(lambda speaker: speaker is not None and is_forgotten(register, speaker))
        for recording, content in recordings:
            for utterance in recording.utterances:
                if forgotten(utterance.speaker) or not utterance.consent:
                    reason = "forgotten" if forgotten(utterance.speaker) else "no_consent"
                    self._stretches[content.recording_id].append((stretch_of(content, utterance), reason))
                if utterance.speaker and not utterance.consent:
                    self.refusing.add(utterance.speaker)

    def is_forgotten_alone(self, recording: Recording) -> bool:
        """Whether only forgotten speakers are in it, as when a newer archive brings more of their recordings."""
        return bool(recording.utterances) and all(self._forgotten(u.speaker) for u in recording.utterances)

    def touches(self, recording_id: str) -> bool:
        return recording_id in self._stretches

    def reason(self, stretch: Stretch) -> str | None:
        reasons = [reason for other, reason in self._stretches.get(stretch.recording_id, ()) if other.overlaps(stretch)]
        return min(reasons, default=None)


def stretch_of(content: Content, utterance: Utterance) -> Stretch:
    return Stretch(content.recording_id, utterance.channel, *span_seconds(utterance) or (0, None))


def mark_withdrawals(register: Register, refusing: set[Speaker], consenting: set[Speaker]) -> None:
    """Only published speakers are in the register, so one who now refuses is in earlier versions."""
    refuse, consent = set(map(identity, refusing)), set(map(identity, consenting))
    for person in register.people:
        person.withdrawn = identity(person) not in consent and (person.withdrawn or identity(person) in refuse)
