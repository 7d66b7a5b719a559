"""The user's lexicon and ours as tables, in which a word is found with or without its prefixes."""

from collections.abc import Iterable
from functools import cache, lru_cache

import yaml
from msgspec import Struct

from catalog import ROOT
from corpus.text.letters import (
    DIALECT_ARTICLE,
    FATHA,
    FATHATAN,
    KASRA,
    SHADDA,
    SUKUN,
    SUN_LETTERS,
    WITHOUT_HAMZA,
    split_marks,
    strip_marks,
    vowel_of,
)
from corpus.text.lexicon import Entry, Lexicon
from corpus.text.varieties import Variety

_PREFIX_VOWELS = {"و": FATHA, "ف": FATHA, "ك": FATHA, "ع": FATHA, "ه": FATHA, "ب": KASRA, "ل": KASRA, "ا": ""}


class Table:
    """Entries by their letters. Of two with the same letters, the earlier counts."""

    def __init__(self, entries: Iterable[Entry], loose_endings: bool) -> None:
        self.entries: dict[str, Entry] = {}
        for entry in entries:
            self.entries.setdefault(strip_marks(entry.vowelled), entry)
        for letters, entry in list(self.entries.items()):
            for spelling in _careless_spellings(letters, loose_endings):
                self.entries.setdefault(spelling, entry)
        self.longest = max((letters.count(" ") + 1 for letters in self.entries), default=1)

    def word(self, letters: str) -> list[str] | None:
        """The marks of a word that is listed, or that is a listed word after the article or و."""
        if entry := self.entries.get(letters):
            return split_marks(entry.vowelled)[1]
        if article := DIALECT_ARTICLE.match(letters):
            stem = letters[article.end() :]
            if entry := self.entries.get("ال" + stem):
                return [_PREFIX_VOWELS[letter] for letter in article[0][:-1]] + split_marks(entry.vowelled)[1][1:]
            if (entry := self.entries.get(stem)) and _could_be_noun(stem, marks := split_marks(entry.vowelled)[1]):
                return _after_article(article[0], stem, marks)
        if letters[0] == "و" and len(letters) > 3 and (entry := self.entries.get(letters[1:])):
            first, *rest = split_marks(entry.vowelled)[1]
            return [FATHA, "" if letters[1] == "ا" == entry.vowelled[0] else first, *rest]
        return None


class Tables(Struct, frozen=True):
    """One of our lexicons: the sections of a file in catalog/lexicons."""

    words: Table
    short: Table
    commands: Table


@lru_cache(maxsize=32)
def user_table(lexicon: Lexicon | None, variety: Variety) -> Table:
    entries = lexicon.entries if lexicon else ()
    return Table(
        (e for dialect in (*variety.lineage, "") for e in entries if e.dialect == dialect), loose_endings=False
    )


@cache
def our_tables(dialects: tuple[str, ...]) -> Tables:
    paths = (ROOT / "lexicons" / f"{dialect}.yaml" for dialect in dialects)
    files = [yaml.load(path.read_bytes(), yaml.CSafeLoader) for path in paths if path.exists()]

    def table(section: str) -> Table:
        words = (word for file in files for word in file.get(section, "").split())
        return Table(map(Entry, words), loose_endings=dialects != ("msa",))

    return Tables(table("words"), table("short"), table("commands"))


def _careless_spellings(letters: str, loose_endings: bool) -> list[str]:
    """As the word is often typed: without hamzas on alif, and in dialects with ه for ة and ى for ي."""
    spellings = [letters, letters.translate(WITHOUT_HAMZA)]
    if letters[0] == "ا" and not letters.startswith("ال"):
        spellings.append("إ" + letters[1:])
    if loose_endings and letters[-1] in "ةي" and letters != "علي":
        spellings += [spelling[:-1] + {"ة": "ه", "ي": "ى"}[letters[-1]] for spelling in spellings]
    return spellings


def _could_be_noun(letters: str, marks: list[str]) -> bool:
    """Not a particle such as كَيْفَ or دَه, an adverb, or an order such as شَغِّل, whose letters are also الشُّغْل's."""
    if len(letters) == 2:
        return marks[-1] == SHADDA
    is_order = len(letters) == 3 and marks[1] == KASRA + SHADDA
    return not is_order and vowel_of(marks[-1]) in ("", SUKUN) and FATHATAN not in marks[-2]


def _after_article(article: str, stem: str, marks: list[str]) -> list[str]:
    prefix = [_PREFIX_VOWELS[letter] for letter in article[:-1]]
    if stem[0] in SUN_LETTERS:
        return [*prefix, "", vowel_of(marks[0]).replace(SUKUN, "") + SHADDA, *marks[1:]]
    return [*prefix, SUKUN, *marks]
