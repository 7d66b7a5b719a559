"""The parts of a recipe that say where recordings are and what may be told about them."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, field_validator, model_validator

from schemas.base import Section
from schemas.records import SegmentMode

Trait = Literal["gender", "age", "dialect", "condition", "environment", "device"]
Column = Literal[
    "path", "speaker", "text", "label", "consent", "start", "end", "channel", "speaker_1", "speaker_2", Trait
]
Text = Annotated[str, Field(min_length=1)]
Texts = Annotated[
    tuple[Text, ...],
    BeforeValidator(
        lambda value: (value,) if isinstance(value, str) else value, json_schema_input_type=str | list[str]
    ),
]


class Source(Section):
    path: Text
    """A folder, a recording, a manifest, a Parquet file, a zip or tar archive, or the URL of one of these."""
    name: Text | None = None
    """Equal speaker ids are one person only in sources of one name. By default, the last part of the path."""
    folder: Text | None = None
    """The folder to read inside an archive. An archive's single top folder need not be named."""
    pinned: bool = False
    """What the URL holds never changes: fetch it once, and build offline from then on."""
    storage_options: dict[str, str | bool] = Field(default_factory=dict)
    """Passed to fsspec, such as {anon: true} for a public S3 bucket."""
    exclude: Texts = ()
    """Files and folders to ignore, such as "drafts" or "*_old.wav"."""

    pattern: Text | None = None
    """Fields to read from each file's path, such as "{label}/{speaker}_{take}.wav"."""
    metadata: Texts = ()
    """Sheets with a row per file. By default, those in the source that name its files."""
    speakers: Text | None = None
    """A sheet with a row per speaker, in place of the recipe's."""
    columns: dict[Column, Text] = Field(default_factory=dict)
    """Your header for a field, where ours are not recognised; or the column's number in a sheet without headers."""
    keep_undescribed: bool = False
    """Publish files that have no row and don't fit the pattern, instead of rejecting them."""
    tiers: Texts = ()
    """The ELAN or Praat tiers that hold the transcript. By default, all but notes, translations and phones."""
    annotated_speakers: Literal["auto", "shared", "per_file"] = "auto"
    """Is a name in two annotation files one person? auto: yes, except stand-ins such as A or SPEAKER_00."""
    buckwalter: bool = False
    """The transcripts are in Buckwalter transliteration."""
    channels: Literal["mix", "speakers"] = "mix"
    """speakers: each channel is one speaker, as in a recorded call."""
    segment: SegmentMode = "auto"
    """auto: trim clips with a text or label, cut the rest at pauses. always: cut. never: keep files whole.
    prompts: takes of the recipe's labels, read in one file."""

    speaker: Text | None = None
    """The speaker of files for which no other is given. The six keys that follow are defaults too."""
    gender: Text | None = None
    age: Text | None = None
    dialect: Text | None = None
    condition: Text | None = None
    environment: Text | None = None
    device: Text | None = None
    vocabulary: dict[Trait, dict[str, Text]] = Field(default_factory=dict)
    """What your own values mean, such as {gender: {1: male, 2: female}}."""

    @model_validator(mode="before")
    @classmethod
    def _bare_path(cls, value: Any) -> Any:
        return {"path": value} if isinstance(value, str) else value


class Privacy(Section):
    original_ids: bool = False
    """Publish speakers' own ids instead of pseudonyms."""
    columns: Texts = ()
    """Further sheet columns or pattern fields to publish, as text."""

    @field_validator("columns")
    @classmethod
    def _new_columns(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        from schemas.tables import COLUMNS  # loads Arrow, which most recipes never need here

        for name in names:
            if name in (*COLUMNS.names, "split"):
                raise ValueError(f"every release has a column {name}; give yours another header")
        return tuple(dict.fromkeys(names))


class Limits(Section):
    max_rejected_share: float = Field(0.2, ge=0, le=1)
    """Nothing is published if a larger share of the files is rejected."""
    max_shrink: float = Field(0.1, ge=0, le=1)
    """Nothing is published if the speech shrinks by a larger share since the last version."""
    max_recording_hours: float = Field(24, gt=0)
    """A longer recording is rejected."""
    max_stall_seconds: float = Field(300, gt=0)
    """A file on which a worker makes no progress for this long is rejected."""
    max_unpacked_gb: float = Field(500, gt=0)
    """An archive or URL that holds more is refused."""
    max_sheet_rows: int = Field(5_000_000, gt=0)
    """A sheet with more rows, or an archive with more files, is refused."""
