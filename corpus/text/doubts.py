"""A corpus's most frequent doubtful words, as a lexicon for a person to correct."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from corpus.files import write_whole
from corpus.ingest.decoding import read_text
from corpus.release.reader import Release
from corpus.text.buckwalter import from_buckwalter
from corpus.text.endings import without_ending
from corpus.text.letters import WORD, join_marks, strip_marks
from corpus.text.lexicon import read_lexicon
from corpus.text.normalization import normalize
from corpus.text.prepare import vowelled_sentence
from corpus.text.sentences import Word
from corpus.text.varieties import variety_of
from schemas.errors import AswatError

_SURE = 0.97
_ADVICE = "# Correct the vowelled column and delete unchecked lines. Then name this file under lexicon: in the recipe."


class Doubt(NamedTuple):
    word: str
    vowelled: str
    dialect: str
    clips: int
    confidence: float
    example: str


_HEADER = "\t".join(Doubt._fields)


def doubtful_words(release: Release) -> list[Doubt]:
    """The words that are likely to be wrong most often come first."""
    readings: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    doubt: dict[tuple[str, str], float] = defaultdict(float)
    examples: dict[tuple[str, str], str] = {}
    for word, dialect, clips, example in _guessed_words(release):
        # One entry serves a dialect and all below it. Speech of unknown variety takes those with no dialect.
        variety = variety_of(dialect)
        key = (word.letters, variety.lineage[-1] if dialect else "")
        has_case = variety.standard and word.filler != "lexicon"
        readings[key][
            join_marks(word.letters, without_ending(word.letters, word.marks) if has_case else word.marks)
        ] += clips
        doubt[key] += clips * (1 - word.confidence)
        examples.setdefault(key, example)
    doubts = []
    for key in sorted(doubt, key=lambda key: (-doubt[key], key)):
        clips = readings[key].total()
        confidence = round(1 - doubt[key] / clips, 2)
        if confidence < _SURE:
            doubts.append(Doubt(key[0], readings[key].most_common(1)[0][0], key[1], clips, confidence, examples[key]))
    return doubts


def lexicon_text(doubts: list[Doubt]) -> str:
    """Tab-separated lines that `read_lexicon` reads."""
    return f"{_ADVICE}\n{_HEADER}\n{_lines(doubts)}"


def save_doubts(doubts: list[Doubt], path: Path, limit: int) -> int:
    """Start a lexicon, or add to one that was started here. A line that is already in it stays as it is."""
    text = lexicon_text([])
    if path.exists():
        known = {(strip_marks(entry.vowelled), entry.dialect) for entry in read_lexicon(path).entries}
        doubts = [doubt for doubt in doubts if not known & {(doubt.word, doubt.dialect), (doubt.word, "")}]
        text = read_text(path).rstrip("\r\n") + "\n"
        if _HEADER not in text.splitlines():
            raise AswatError(f"{path} has other columns than this command writes; choose another file")
    write_whole(path, (text + _lines(doubts[:limit])).encode("utf-8-sig"))  # without a BOM, Excel misreads Arabic
    return len(doubts[:limit])


def _lines(doubts: list[Doubt]) -> str:
    return "".join("\t".join(map(str, doubt)) + "\n" for doubt in doubts)


def _guessed_words(release: Release) -> Iterator[tuple[Word, str | None, int, str]]:
    """Each word whose published marks are our guess, with its dialect, its number of clips and its context."""
    columns = ["text", "text_normalized", "text_diacritized", "dialect"]
    table = release.table(columns).select(columns)
    rows = Counter(row for row in zip(*table.to_pydict().values(), strict=True) if row[2])
    for (text, normalized, published, dialect), clips in sorted(rows.items(), key=str):
        if normalize(text, dialect) != normalized:
            text = from_buckwalter(text)
        words = vowelled_sentence(text, dialect, None).words
        for index, (word, in_release) in enumerate(zip(words, WORD.findall(published), strict=False)):
            # Other marks than ours came from the user's lexicon. The example has Arabic words only, so no formula.
            if (
                word.filler in ("model", "lexicon")
                and not word.spelled
                and str(word) == in_release
                and any(word.marks[:-1])
            ):
                yield word, dialect, clips, " ".join(near.letters for near in words[max(0, index - 3) : index + 4])
