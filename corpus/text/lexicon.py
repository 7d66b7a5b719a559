"""Vowelled words, and the file in which a user gives theirs. This module is cheap to import."""

import csv
import hashlib
import io
import re
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct, json

from corpus.ingest.decoding import read_text
from corpus.speakers.dialects import find_dialect
from corpus.text.cleaning import clean
from corpus.text.letters import WORD, strip_marks
from schemas.errors import AswatError

COLUMNS = ("word", "vowelled", "dialect", "phonemes")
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
    """Read lines of `word<TAB>vowelled`, or of vowelled words alone. A header can name the other COLUMNS."""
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


def _rows(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    text = read_text(path)
    if "\0" in text:
        raise AswatError(f"{path} is not a text file; save the lexicon as CSV or tab-separated text")
    delimiter = max("\t;,", key=text.count)
    quoting = csv.QUOTE_MINIMAL if all(line.count('"') % 2 == 0 for line in text.splitlines()) else csv.QUOTE_NONE
    try:
        table = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True, quoting=quoting)
        rows = [(table.line_num, [clean(cell) for cell in row]) for row in table]
    except csv.Error as error:
        raise AswatError(f"{path} is not a lexicon: {error}") from None
    rows = [(line, row) for line, row in rows if any(row) and not row[0].startswith("#")]
    columns: list[str | None] = list(COLUMNS[:2])
    for index, (_, row) in enumerate(rows):
        named = [_HEADERS.get(cell.lower()) for cell in row]
        if "vowelled" in named:
            columns, rows = named, [below for below in rows[index + 1 :] if below[1] != row]
            break
    for line, row in rows:
        yield line, {column: cell for column, cell in zip(columns, row, strict=False) if column and cell}


def _entry(cells: dict[str, str]) -> Entry:
    word, phonemes = strip_marks(cells.get("word", "")), cells.get("phonemes", "").strip("/").replace(" ", "")
    vowelled = cells.get("vowelled") or cells.get("word", "")
    foreign = bool(phonemes and re.fullmatch(r"\w+", vowelled) and not WORD.search(vowelled))
    if not foreign and not (vowelled and all(map(WORD.fullmatch, vowelled.split(" ")))):
        raise ValueError(f"{vowelled!r} is not Arabic words; give a word, a tab, and the word with its vowels")
    if word and strip_marks(vowelled) != word:
        raise ValueError(f"{vowelled} has other letters than {word}; a lexicon adds marks and never respells")
    if vowelled == strip_marks(vowelled) and not phonemes and not re.fullmatch(".?[اآوي].?", vowelled):
        raise ValueError(f"{vowelled} has no vowels; add them or delete the line")
    if phonemes and " " in vowelled:
        raise ValueError("phonemes can be given for one word, not for a phrase")
    dialect = find_dialect(cells["dialect"]) if "dialect" in cells else None
    if "dialect" in cells and dialect is None:
        raise ValueError(f"{cells['dialect']!r} is not a known dialect")
    return Entry(vowelled.lower(), dialect.id if dialect else "", phonemes)
