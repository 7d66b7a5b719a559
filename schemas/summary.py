"""What a build reports: on the terminal, as JSON, as a Prefect artifact and in private/summary.json."""

from pydantic import BaseModel

from schemas.manifest import SplitSummary


class Summary(BaseModel):
    name: str
    version: int
    changed: bool  # False: the corpus is as it was, and no version was made
    path: str  # of the newest release
    files_found: int
    files_published: int
    files_rejected: int
    hours_in: float  # of the recordings that could be decoded
    hours_out: float  # without augmented copies
    clips: int
    copies: int
    speakers: int
    splits: dict[str, SplitSummary]
    rejects: dict[str, int]  # rows of rejected.csv, by reason: whole files, and parts of published ones
    flags: dict[str, int]
    notes: list[str]  # what the user should know or do
