"""The parts of a recipe that say where recordings are and what may be told about them."""

from pydantic import Field

from schemas.base import Section
from schemas.records import SegmentMode


class Source(Section):
    path: str
    """A folder of recordings."""
    pattern: str | None = None
    """Fields to read from each file's path, such as "{label}/{speaker}_{take}.wav"."""
    metadata: str | None = None
    """A sheet with a row per file."""
    dialect: str | None = None
    """The dialect of speakers for whom no other is given."""
    segment: SegmentMode = "auto"
    """auto: trim clips with a text or label, cut the rest at pauses. always: cut. never: keep files whole."""


class Privacy(Section):
    original_ids: bool = False
    """Publish speakers' own ids instead of pseudonyms."""
    columns: tuple[str, ...] = ()
    """Further sheet columns or pattern fields to publish, as text."""


class Limits(Section):
    max_rejected_share: float = Field(0.2, ge=0, le=1)
    """Nothing is published if a larger share of the files is rejected."""
    max_shrink: float = Field(0.1, ge=0, le=1)
    """Nothing is published if the speech shrinks by a larger share since the last version."""
    max_recording_hours: float = Field(24, gt=0)
    """A longer recording is rejected."""
    max_stall_seconds: float = Field(300, gt=0)
    """A file on which a worker makes no progress for this long is rejected."""
