"""One HTML file that shows a corpus's newest version."""

from pathlib import Path

from corpus.release.folder import CorpusFolder
from schemas.summary import REPORT


def write_report(folder: CorpusFolder) -> Path:
    return folder.root / REPORT


def report(path: str | Path) -> Path:
    return write_report(CorpusFolder.existing(path))
