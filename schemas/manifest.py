"""manifest.json: what a release holds, and how it was made."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

FORMAT_VERSION = 1


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class Shard(_Frozen):
    path: str  # relative to the release
    split: str
    augmented: bool  # a shard holds originals or augmented copies, never both
    rows: int
    seconds: float
    bytes: int
    sha256: str
    fingerprint: str  # the sum of its rows' digests


class SplitSummary(_Frozen):
    fingerprint: str  # of the rows and their audio, however they are sharded
    clips: int  # originals only, as are the seconds
    seconds: float
    copies: int
    copy_seconds: float
    speakers: int


class Description(_Frozen):
    """What a release says of itself, apart from its rows."""

    name: str
    description: str | None
    license: str | None
    credits: str | None
    sample_rate: int
    labels: list[str]  # by index; empty where the corpus has no label column
    extra_columns: list[str]
    settings: dict[str, Any]  # audio, augment, splits and seed, without paths or names
    split_by: Literal["speaker", "recording"]


class Manifest(Description):
    format_version: int = FORMAT_VERSION
    version: int
    created: str  # ISO 8601, UTC
    aswat_version: str
    splits: dict[str, SplitSummary]  # an empty split is left out
    shards: list[Shard]
    erasures: int = 0  # how often `forget` had been run when this manifest was written
