"""What a build reports: on the terminal, as JSON, as a Prefect artifact and in private/summary.json."""

from pathlib import Path

from pydantic import BaseModel, computed_field

from schemas.manifest import SplitSummary

REPORT = "private/reports/report.html"  # within the corpus's folder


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
    hours_rejected: dict[str, float] = {}  # by reason, as far as what was rejected had been decoded
    flags: dict[str, int]
    notes: list[str]  # what the user should know or do

    @computed_field  # type: ignore[prop-decorator]
    @property
    def report(self) -> str:
        return str(Path(self.path).parent / REPORT)
