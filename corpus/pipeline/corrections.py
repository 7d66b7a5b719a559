"""Applying what a person corrected in review to an utterance."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property

from msgspec.structs import replace

from corpus.audit.label_words import usual_words
from corpus.ingest.names import composed
from corpus.pipeline.consent import DETAILS
from corpus.speakers.register import identity, is_forgotten
from schemas.audit import Decision
from schemas.errors import AswatError, Unusable
from schemas.records import Plan, Speaker, Utterance
from schemas.register import Register

_PERSONAL = ("gender", "age_group", "dialect", "condition")  # the other traits belong to the recording


class Corrector:
    def __init__(self, plan: Plan, label_words: Mapping[str, str], register: Register) -> None:
        self._plan, self._register = plan, register
        self._in_recipe = {composed(label): words for label, words in label_words.items()}
        self._newcomers: dict[tuple[str, str], Speaker] = {}  # one spelling for each name that only the review knows

    def corrected(self, utterance: Utterance, decision: Decision) -> Utterance:
        """Raises Unusable if the speech turns out to be that of somebody who may not be published."""
        text = decision.text and " ".join(decision.text.split())
        if decision.label is not None:
            label = composed(decision.label).strip()
            if label and label not in self._labels:  # a slip of the hand would take a class index for good
                raise AswatError(
                    f"private/decisions.jsonl gives {decision.source or decision.clip} the label {label}, which the"
                    " corpus doesn't have; mend the line, or add the label to the recipe's `labels`"
                )
            if text is None and utterance.text == self._words.get(utterance.label or ""):
                text = self._words.get(label, "")
            utterance = replace(utterance, label=label or None)
        if text is not None:
            utterance = replace(utterance, text=text or None, buckwalter=utterance.buckwalter and text.isascii())
            utterance = replace(utterance, text_source="person", text_confidence=None)
        return self._spoken_by(utterance, decision.speaker) if decision.speaker else utterance

    def _spoken_by(self, utterance: Utterance, speaker: Speaker) -> Utterance:
        if utterance.speaker and identity(utterance.speaker) == identity(speaker):
            return replace(utterance, speaker_source="person")
        theirs = self._by_speaker.get(identity(speaker), [])
        meant = [speaker] if theirs else self._namesakes(speaker)
        if any(is_forgotten(self._register, one) for one in meant):
            raise Unusable("forgotten", DETAILS["forgotten"])
        refuses = any(not other.consent for one in meant for other in self._by_speaker.get(identity(one), ()))
        if refuses or (not theirs and utterance.consent_asked):
            raise Unusable("no_consent", f"in review it was given to {speaker.name}, whose consent no source records")

        traits = {}
        for name in _PERSONAL:
            values = {getattr(other.traits, name) for other in theirs}
            if values or (utterance.speaker and utterance.speaker_source == "person"):
                traits[name] = values.pop() if len(values) == 1 else None
        # A published column that never varies within the former speaker describes them, not the clip.
        former = self._constant_extra(utterance.speaker) if utterance.speaker else {}
        extra = {key: value for key, value in utterance.extra if key not in former} | self._constant_extra(speaker)
        return replace(
            utterance,
            speaker=theirs[0].speaker if theirs else self._newcomers.setdefault(identity(speaker), speaker),
            speaker_source="person",
            traits=replace(utterance.traits, **traits),
            extra=tuple(extra.items()),
        )

    def _namesakes(self, speaker: Speaker) -> list[Speaker]:
        """Whoever a new name may mean. The review knows only published speakers, so it takes any other for new."""
        names = {speaker.name, speaker.name.rpartition("/")[2]}  # it may have been typed as SOURCE/ID
        return [Speaker(scope, name) for scope in {speaker.scope, *self._scopes} for name in names]

    def _constant_extra(self, speaker: Speaker) -> dict[str, str]:
        first, *others = self._by_speaker.get(identity(speaker)) or [Utterance()]
        return {key: value for key, value in first.extra if all((key, value) in other.extra for other in others)}

    @cached_property
    def _labels(self) -> set[str | None]:
        in_sources = {u.label for recording in self._plan.recordings for u in recording.utterances}
        return in_sources | {*self._register.labels, *self._in_recipe}

    @cached_property
    def _scopes(self) -> set[str]:
        return {scope for scope, _ in self._by_speaker} | {person.scope for person in self._register.people}

    @cached_property
    def _words(self) -> dict[str, str]:
        said = ((u.label, u.text) for recording in self._plan.recordings for u in recording.utterances)
        return usual_words(said) | self._in_recipe

    @cached_property
    def _by_speaker(self) -> dict[tuple[str, str], list[Utterance]]:
        by_spelling = defaultdict(list)
        for recording in self._plan.recordings:
            for utterance in recording.utterances:
                if utterance.speaker:
                    by_spelling[utterance.speaker].append(utterance)
        return {identity(speaker): utterances for speaker, utterances in by_spelling.items()}
