"""What a release says of each clip. Only what is named here can reach a shard."""

import os
from collections import Counter
from collections.abc import Mapping
from typing import Any

from msgspec.structs import asdict

from corpus.pipeline.assign import known_speaker
from corpus.pipeline.clips import Clip
from corpus.pipeline.listening.models import published_settings
from corpus.release.provenance import Origin
from corpus.text.prepared import PreparedText
from schemas.manifest import Description
from schemas.processing import Augmentation
from schemas.recipe import Recipe
from schemas.register import Register


def metadata_row(
    clip: Clip, words: PreparedText | None, labels: Mapping[str, int], speaker_ids: Mapping[str, str], recipe: Recipe
) -> dict[str, Any]:
    """The columns that a clip shares with its copies. One that is missing is null."""
    utterance, snr_db = clip.utterance, clip.cut.snr_db
    row = asdict(utterance.traits) | {"recording_id": clip.recording_id, "start": clip.start, "end": clip.end}
    if snr_db is not None:
        row |= {"snr_db": snr_db, "subset": "clean" if snr_db >= recipe.audio.clean_snr_db else "noisy"}
    if clip.pseudonym:
        row |= {"speaker_id": speaker_ids[clip.pseudonym], "speaker_source": utterance.speaker_source}
    if utterance.label:
        row["label"] = labels[utterance.label]
    if utterance.text_confidence is not None and not is_withheld(clip):
        row["text_confidence"] = utterance.text_confidence
    if words and not is_withheld(clip):
        row |= {
            "text": utterance.text,
            "text_source": utterance.text_source,
            "text_normalized": words.normalized,
            "text_diacritized": words.diacritized,
            "phonemes": words.phonemes,
            "diacritics_source": words.diacritics_source,
            "diacritics_confidence": words.confidence,
            "numbers_expanded": words.numbers_expanded,
        }
    return row | {name: value for name, value in utterance.extra if name in recipe.privacy.columns}


def is_withheld(clip: Clip) -> bool:
    """A recogniser that is scored against a model's draft is scored on agreeing with that model."""
    return clip.utterance.text_source == "model" and clip.split != "train"


def published_speaker_ids(clips: list[Clip], original_ids: bool) -> dict[str, str]:
    """What each pseudonym is published as: itself, unless the recipe asks for the user's own ids."""
    speakers = {clip.pseudonym: clip.utterance.speaker for clip in clips if clip.pseudonym and clip.utterance.speaker}
    if not original_ids:
        return {pseudonym: pseudonym for pseudonym in speakers}
    uses = Counter(speaker.name for speaker in speakers.values())
    return {p: s.name if uses[s.name] == 1 else f"{s.scope}/{s.name}" for p, s in speakers.items()}


def describe(recipe: Recipe, augmentation: Augmentation | None, register: Register, clips: list[Clip]) -> Description:
    """Of the recipe, only the processing settings are published: its other parts hold paths and names."""
    splits = {
        split: "listed speakers" if isinstance(value, tuple) else value for split, value in recipe.splits if value
    }
    by_speaker = register.assignment.by == "speaker" and any(map(known_speaker, clips))
    return Description(
        name=recipe.name,
        description=recipe.description,
        license=recipe.license,
        credits=recipe.credits,
        sample_rate=recipe.audio.sample_rate,
        labels=register.labels,
        extra_columns=list(recipe.privacy.columns),
        settings={
            "audio": recipe.audio.model_dump(mode="json"),
            "augment": augmentation.published() if augmentation else False,
            "splits": splits,
            "seed": recipe.seed,
            **published_settings(recipe),
        },
        split_by="speaker" if by_speaker else "recording",
    )


def origin_of(clip: Clip) -> Origin:
    """All the rest, which stays private."""
    speaker, drafted = clip.utterance.speaker, clip.utterance.text_source == "model"
    return Origin(
        clip.id,
        clip.source,
        os.fsencode(clip.take.recording.path),
        clip.recording_id,
        clip.take.channel,
        clip.start,
        clip.end,
        clip.split,
        clip.pseudonym,
        speaker.name if speaker else None,
        list(clip.utterance.extra),
        clip.utterance.text if drafted else None,
        clip.utterance.text_confidence if drafted else None,
        clip.utterance.speaker_source == "model",
    )
