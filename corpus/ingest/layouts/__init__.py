"""Layouts that are more than a table. A new one is a module here, and a line in `READERS`."""

from collections.abc import Callable
from pathlib import Path

from corpus.ingest.layouts import kaldi
from corpus.ingest.sheets.rows import Sheet
from schemas.records import Notice

# By the file that marks a layout's folder. A reader is given that folder, its name within the source, and the list
# that takes its notices.
READERS: dict[str, Callable[[Path, str, list[Notice]], Sheet]] = {
    "wav.scp": kaldi.read_kaldi,
}
