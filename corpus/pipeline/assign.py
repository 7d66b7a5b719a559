"""The assign step: a pseudonym and a split for every clip, from the real durations."""

import difflib
from collections import defaultdict
from collections.abc import Mapping
from functools import cache

from msgspec.structs import replace

from corpus.pipeline.clips import Clip
from corpus.pipeline.ledger import Ledger
from corpus.speakers.register import give_pseudonyms, is_forgotten, names_of
from corpus.speakers.spelling import name_key
from corpus.speakers.splits import Speech, assign_splits, split_of
from schemas.errors import AswatError
from schemas.recipe import Recipe
from schemas.records import Speaker
from schemas.register import Register


def assign(
    clips: list[Clip], recipe: Recipe, register: Register, in_sources: set[Speaker], ledger: Ledger
) -> list[Clip]:
    """The clips that have a split. The register is changed in memory only."""
    recordings: defaultdict[Speaker, set[str]] = defaultdict(set)
    for clip in clips:
        if clip.utterance.speaker:
            recordings[clip.utterance.speaker].add(clip.recording_id)
    pseudonyms = give_pseudonyms(register, recordings, in_sources)
    strata = cache(_strata)
    speech = [
        Speech(
            clip.recording_id,
            pseudonyms[speaker] if (speaker := known_speaker(clip)) else None,
            clip.seconds,
            strata(clip.utterance.traits.dialect, clip.utterance.traits.gender, clip.utterance.label),
        )
        for clip in clips
    ]
    listed = _listed_pseudonyms(recipe.splits.listed, register, in_sources)
    register.assignment = assign_splits(speech, recipe.splits.shares, listed, register.assignment, recipe.seed)

    assigned = []
    for clip, spoken in zip(clips, speech, strict=True):
        if split := split_of(register.assignment, spoken):
            pseudonym = pseudonyms[clip.utterance.speaker] if clip.utterance.speaker else None
            assigned.append(replace(clip, split=split, pseudonym=pseudonym))
        elif spoken.speaker in register.assignment.speakers:
            detail = f"{spoken.speaker} is in {register.assignment.speakers[spoken.speaker]}, and this recording is not"
            ledger.drop(clip.source, "speaker_in_other_split", detail, clip.part)
        else:
            ledger.drop(clip.source, "not_in_splits", "the recipe's splits don't list this speaker", clip.part)
    return assigned


def known_speaker(clip: Clip) -> Speaker | None:
    """A voice that a model told apart within one recording may be anybody in another."""
    return None if clip.utterance.speaker_source == "model" else clip.utterance.speaker


def _strata(dialect: str | None, gender: str | None, label: str | None) -> tuple[str, ...]:
    known = {"dialect": dialect, "gender": gender, "label": label}
    return tuple(f"{kind}={value}" for kind, value in known.items() if value)


def _listed_pseudonyms(listed: Mapping[str, str], register: Register, in_sources: set[Speaker]) -> dict[str, str]:
    """The recipe may name a speaker by their own id, by SOURCE/ID, or by pseudonym."""
    if not listed:
        return {}
    pseudonyms = defaultdict(list)
    for person in register.people:
        for name in (*names_of(person), person.pseudonym):
            pseudonyms[name].append(person.pseudonym)
    unpublished = {name for speaker in in_sources for name in names_of(speaker)}
    unpublished |= {entry.pseudonym for entry in register.forgotten}
    scopes = {speaker.scope for speaker in in_sources}
    for name, split in listed.items():
        known = name_key(name) in pseudonyms or name in pseudonyms or {name, name_key(name)} & unpublished
        if not known and not any(is_forgotten(register, Speaker(scope, name)) for scope in scopes):
            names = sorted({speaker.name for speaker in in_sources})
            near = [other for other in names if other.lstrip("0") == name.lstrip("0")]
            near = near or difflib.get_close_matches(name, names, n=1)
            hint = f"; did you mean {near[0]}?" if near else ""
            raise AswatError(f"splits.{split} lists the speaker {name}, who is in no source{hint}")
    return {p: split for name, split in listed.items() for p in pseudonyms.get(name) or pseudonyms[name_key(name)]}
