"""Reading what another system wrote: Kaldi's text, TSV, CSV, or JSON lines such as NeMo's."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path

from corpus.ingest.decoding import read_lines
from corpus.ingest.sheets.delimited import split_lines
from schemas.errors import AswatError

ID_KEYS = ("id", "audio_filepath", "file", "path")
# A NeMo manifest keeps the reference under `text`, so that name comes last.
TEXT_KEYS = ("pred_text", "hypothesis", "prediction", "text")
Row = tuple[int, str, str]  # the line's number, the clip's name, and its text


def read_hypotheses(path: Path, ids: Sequence[str]) -> dict[int, str]:
    """By each clip's place among `ids`. A clip is named by its id, or as an export names it or its file."""
    if not path.is_file():
        raise AswatError(f"there is no file {path}")
    places, texts = {clip: place for place, clip in enumerate(ids)}, dict[int, str]()
    for number, name, text in _rows(path):
        stem = re.sub(r".*[/\\]|\.\w+$", "", name)
        endings = (stem.split("-", count)[-1] for count in range(stem.count("-") + 1))  # Kaldi's SPEAKER-ID
        place = next((places[ending] for ending in endings if ending in places), None)
        if place is None:
            raise AswatError(f"{path}, line {number}: the corpus has no clip {name[:80]!r}; name each by its id")
        if place in texts:
            raise AswatError(f"{path}, line {number}: {name} has a hypothesis already")
        texts[place] = text
    return texts


def _rows(path: Path) -> Iterator[Row]:
    lines = read_lines(path)
    filled = [(number, line) for number, line in enumerate(lines, 1) if line.strip()]
    if not filled:
        raise AswatError(f"{path} is empty")
    if filled[0][1].lstrip().startswith("{"):
        yield from (_picked(path, number, _record(line)) for number, line in filled)
        return
    delimiter = "," if path.suffix.lower() == ".csv" else "\t"
    (_, first), *others = rows = [row for row in split_lines(lines, delimiter) if any(map(str.strip, row[1]))] or [
        (1, [])
    ]
    if set(header := [cell.strip().lower() for cell in first]) & set(ID_KEYS):
        yield from (_picked(path, n, dict(zip_longest(header, cells, fillvalue=""))) for n, cells in others)
    elif delimiter == ",":
        yield from ((number, cells[0].strip(), ",".join(cells[1:])) for number, cells in rows if cells)
    else:
        for number, line in filled:
            name, *text = line.split("\t")[:2] if "\t" in line else line.split(maxsplit=1)
            yield number, name.strip(), "".join(text)


def _record(line: str) -> object:
    try:
        return json.loads(line)
    except ValueError:
        return None


def _picked(path: Path, number: int, record: object) -> Row:
    fields = record if isinstance(record, dict) else {}
    name, text = (next((fields[key] or "" for key in keys if key in fields), None) for keys in (ID_KEYS, TEXT_KEYS))
    if not isinstance(name, str) or not isinstance(text, str):
        raise AswatError(f"{path}, line {number}: expected one of {', '.join(ID_KEYS)}, and of {', '.join(TEXT_KEYS)}")
    return number, name, text
