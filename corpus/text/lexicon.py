"""Vowelled words, and the file in which a user gives theirs. This module is cheap to import."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct, json

from corpus.ingest.decoding import read_lines
from corpus.ingest.names import WORKBOOKS, suffix_of
from corpus.ingest.sheets.delimited import DELIMITERS, Line, split_lines
from corpus.ingest.sheets.workbooks import read_tabs
from corpus.speakers.dialects import find_dialect
from corpus.text.cleaning import clean
from corpus.text.letters import WITHOUT_HAMZA, WORD, strip_marks
from schemas.errors import AswatError

_HEADERS = {
    name: column
    for column, names in (
        ("word", "word words mot كلمة الكلمة"),
        ("vowelled", "vowelled voweled diacritized vocalized vocalisé تشكيل التشكيل مشكولة"),
        ("dialect", "dialect dialecte لهجة اللهجة"),
        ("phonemes", "phonemes phonèmes ipa النطق"),
    )
    for name in names.split()
}


class Entry(Struct, frozen=True, order=True):
    vowelled: str  # a word or a phrase
    dialect: str = ""  # empty for all speech
    phonemes: str = ""


class Lexicon(Struct, frozen=True):
    entries: tuple[Entry, ...]
    fingerprint: str

    def __hash__(self) -> int:
        return hash(self.fingerprint)


def read_lexicon(path: str | Path) -> Lexicon:
    """Read lines of `word<TAB>vowelled`, or of vowelled words alone. A header can name more columns."""
    if not Path(path).is_file():
        raise AswatError(f"{path}: no such lexicon file")
    first_seen: dict[tuple[str, str], tuple[int, Entry]] = {}
    for line, cells in _rows(Path(path)):
        try:
            entry = _entry(cells)
        except ValueError as error:
            raise AswatError(f"{path}, line {line}: {error}") from None
        earlier_line, earlier = first_seen.setdefault((strip_marks(entry.vowelled), entry.dialect), (line, entry))
        if earlier != entry:
            raise AswatError(
                f"{path}, line {line}: {entry.vowelled} differs from {earlier.vowelled} on line {earlier_line}; "
                "keep one, or give each within a phrase"
            )
    entries = tuple(sorted(entry for _, entry in first_seen.values()))
    return Lexicon(entries, hashlib.sha256(json.encode(entries)).hexdigest()[:16])


def _cells(path: Path) -> Iterable[Line]:
    if suffix_of(path.name) in WORKBOOKS:
        return next((tab.lines for tab in read_tabs(path, str(path), lambda _: None) if not tab.hidden), [])
    lines = read_lines(path)
    if any("\0" in line for line in lines):
        raise AswatError(f"{path} is not a text file; save the lexicon as CSV, TSV or xlsx")
    return split_lines(lines, max(DELIMITERS, key=lambda mark: sum(mark in line for line in lines)))


def _rows(path: Path) -> list[tuple[int, dict[str, str]]]:
    rows = [(line, [clean(cell) for cell in row]) for line, row in _cells(path)]
    rows = [(line, row) for line, row in rows if any(row) and not row[0].startswith("#")]
    for index, (_, row) in enumerate(rows):
        named = [_HEADERS.get(cell.lower()) for cell in row]
        if "vowelled" in named:
            below = ((line, cells) for line, cells in rows[index + 1 :] if cells != row)
            return [(line, {n: c for n, c in zip(named, cells, strict=False) if n and c}) for line, cells in below]
    return [(line, _unnamed([cell for cell in row if cell])) for line, row in rows]


def _unnamed(cells: list[str]) -> dict[str, str]:
    """A word and its vowelled form in either order, even with a space between them, or the vowelled form alone."""
    halves = cells[0].split(" ")
    if len(cells) == 1 and len(halves) == 2 and halves[0] == strip_marks(halves[1]) != halves[1]:
        cells = halves
    by_marks = sorted(cells[:2], key=lambda cell: cell != strip_marks(cell))
    return {"word": by_marks[0], "vowelled": by_marks[-1]}


def _entry(cells: dict[str, str]) -> Entry:
    word, phonemes = strip_marks(cells.get("word", "")), cells.get("phonemes", "").strip("/").replace(" ", "")
    vowelled = cells.get("vowelled") or cells.get("word", "")
    foreign = bool(phonemes and re.fullmatch(r"\w+", vowelled) and not WORD.search(vowelled))
    if not foreign and not (vowelled and all(map(WORD.fullmatch, vowelled.split(" ")))):
        raise ValueError(f"{vowelled!r} is not Arabic words; give a word, a tab, and the word with its vowels")
    if word and word not in (strip_marks(vowelled), strip_marks(vowelled).translate(WITHOUT_HAMZA)):
        raise ValueError(f"{vowelled} has other letters than {word}; a lexicon adds marks and never respells")
    if vowelled == strip_marks(vowelled) and not phonemes and not re.fullmatch(".?[اآوي].?", vowelled):
        raise ValueError(f"{vowelled} has no vowels; add them or delete the line")
    if phonemes and " " in vowelled:
        raise ValueError("phonemes can be given for one word, not for a phrase")
    dialect = find_dialect(cells["dialect"]) if "dialect" in cells else None
    if "dialect" in cells and dialect is None:
        raise ValueError(f"{cells['dialect']!r} is not a known dialect")
    return Entry(vowelled.lower(), dialect.id if dialect else "", phonemes)
