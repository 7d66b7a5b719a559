"""The Arrow schema of a release's rows, and the same columns as Hugging Face features."""

import json
from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from schemas.errors import AswatError
from schemas.manifest import Description

AUDIO = pa.struct([("bytes", pa.binary()), ("path", pa.string())])

COLUMNS = pa.schema(
    [
        pa.field("id", pa.string(), nullable=False),
        pa.field("parent_id", pa.string()),
        pa.field("audio", AUDIO, nullable=False),
        pa.field("duration", pa.float64(), nullable=False),
        pa.field("recording_id", pa.string(), nullable=False),
        pa.field("start", pa.float64(), nullable=False),
        pa.field("end", pa.float64(), nullable=False),
        pa.field("speaker_id", pa.string()),
        pa.field("gender", pa.string()),
        pa.field("age_group", pa.string()),
        pa.field("dialect", pa.string()),
        pa.field("condition", pa.string()),
        pa.field("environment", pa.string()),
        pa.field("device", pa.string()),
        pa.field("label", pa.int64()),
        pa.field("text", pa.string()),
        pa.field("text_normalized", pa.string()),
        pa.field("text_diacritized", pa.string()),
        pa.field("phonemes", pa.string()),
        pa.field("text_source", pa.string()),
        pa.field("text_confidence", pa.float32()),
        pa.field("diacritics_source", pa.string()),
        pa.field("diacritics_confidence", pa.float32()),
        pa.field("numbers_expanded", pa.bool_()),
        pa.field("speaker_source", pa.string()),
        pa.field("snr_db", pa.float32()),
        pa.field("loudness_lufs", pa.float32(), nullable=False),
        pa.field("denoised", pa.bool_(), nullable=False),
        pa.field("subset", pa.string()),
        pa.field("augmentation", pa.string()),
    ]
)

# What rendering yields. These columns are copied from shard to shard; the others come from the user's metadata.
SOUND = pa.schema(
    [
        COLUMNS.field(name)
        for name in ("id", "parent_id", "audio", "duration", "loudness_lufs", "denoised", "augmentation")
    ]
)

# private/provenance/vN.parquet: where each original clip of a release came from.
PROVENANCE = pa.schema(
    [
        ("id", pa.string()),
        ("source", pa.string()),
        ("path", pa.binary()),
        ("recording_id", pa.string()),
        ("channel", pa.int32()),
        ("start", pa.float64()),
        ("end", pa.float64()),
        ("split", pa.string()),
        ("pseudonym", pa.string()),
        ("speaker", pa.string()),
        ("extra", pa.map_(pa.string(), pa.string())),
        ("draft", pa.string()),
        ("draft_confidence", pa.float64()),
        ("speaker_guessed", pa.bool_()),
    ]
)

_DTYPES = {
    pa.string(): "string",
    pa.int64(): "int64",
    pa.float32(): "float32",
    pa.float64(): "float64",
    pa.bool_(): "bool",
}


def release_schema(release: Description) -> pa.Schema:
    """The schema of every shard of a release. Label names stay out of it, so a new label rewrites no shard."""
    optional = {"label": bool(release.labels), "text_confidence": "transcribe" in release.settings}
    fields = [field for field in COLUMNS if optional.get(field.name, True)]
    fields += [pa.field(name, pa.string()) for name in release.extra_columns]
    features = {
        field.name: {"_type": "Audio", "sampling_rate": release.sample_rate}
        if field.type == AUDIO
        else {"_type": "Value", "dtype": _DTYPES[field.type]}
        for field in fields
    }
    return pa.schema(fields, metadata={"huggingface": json.dumps({"info": {"features": features}})})


def card_features(schema: pa.Schema, sample_rate: int, labels: Sequence[str]) -> list[dict[str, Any]]:
    """The columns as a dataset card's YAML declares them."""
    special: dict[str, Any] = {
        "audio": {"audio": {"sampling_rate": sample_rate}},
        "label": {"class_label": {"names": {str(index): name for index, name in enumerate(labels)}}},
    }
    return [{"name": field.name, "dtype": special.get(field.name) or _DTYPES[field.type]} for field in schema]


def check_schema(found: pa.Schema, expected: pa.Schema, shard: str) -> None:
    if not found.equals(expected):
        differing = sorted({field.name for field in set(found) ^ set(expected)}) or ["their order"]
        raise AswatError(f"{shard}: these columns do not match the release's schema: {', '.join(differing)}")
