"""One HTML file that shows a corpus's newest version, and works offline."""

from collections import Counter
from pathlib import Path

import pyarrow as pa

from corpus.audit.balance import balance
from corpus.audit.edition import Edition
from corpus.audit.findings import load_audit
from corpus.audit.histograms import histograms
from corpus.audit.losses import losses
from corpus.audit.showcase import samples
from corpus.audit.templates import render_page
from corpus.audit.thresholds import load_measurements
from corpus.files import write_whole
from corpus.release.diff import Diff, diff
from corpus.release.folder import CorpusFolder
from corpus.release.notices import read_notices
from schemas.errors import AswatError
from schemas.summary import REPORT, Summary

_MOST_FLAGS = 50


def report(path: str | Path) -> Path:
    """Write the report of a corpus's newest version, and return where it is."""
    folder = CorpusFolder.existing(path)
    with folder.locked():
        return write_report(folder)


def write_report(folder: CorpusFolder) -> Path:
    """For the holder of the folder's lock."""
    edition = Edition(folder)
    clips = list(edition.by_id.values())  # as they lie in memory, which is three times as quick to go through
    measured, flags = load_measurements(folder), read_notices(folder.flagged)
    summary = Summary.model_validate_json(folder.summary.read_bytes()) if folder.summary.exists() else None
    page = render_page(
        "report",
        manifest=edition.manifest,
        speakers=len({clip.speaker_id for clip in clips} - {None}),
        summary=summary,
        losses=losses(summary) if summary else [],
        histograms=histograms(clips, [measured[clip.id] for clip in clips if clip.id in measured]),
        balance=balance(clips),
        words={clip.label: clip.text_diacritized for clip in clips if clip.label},
        flags=flags[:_MOST_FLAGS],
        flag_counts=Counter(flag.kind for flag in flags),
        audit=load_audit(folder),
        changes=_changes(folder),
        samples=samples(edition),
    )
    write_whole(folder.root / REPORT, page.encode("utf-8", "backslashreplace"), durable=False)
    return folder.root / REPORT


def _changes(folder: CorpusFolder) -> Diff | None:
    versions = folder.versions()
    try:
        return diff(folder.root, f"v{versions[-2]}", "latest") if len(versions) > 1 else None
    except (AswatError, OSError, pa.ArrowException):  # a damaged older version is for `aswat verify` to report
        return None
