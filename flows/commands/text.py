"""`aswat text`: normalise, diacritize and phonemize, and a corpus's lexicon and dictionary."""

import sys
from collections.abc import Callable
from enum import StrEnum
from functools import lru_cache
from pathlib import Path
from typing import Annotated

import typer

from flows.console import messages
from schemas.errors import AswatError

commands = typer.Typer()
text = typer.Typer(help="Normalise, diacritize and phonemize Arabic text.", no_args_is_help=True, rich_markup_mode=None)
commands.add_typer(text, name="text")


class Profile(StrEnum):
    vowelled = "vowelled"
    plain = "plain"
    lenient = "lenient"
    leaderboard = "leaderboard"


class Format(StrEnum):
    kaldi = "kaldi"
    mfa = "mfa"


def _dialect(name: str) -> str | None:
    from corpus.text.varieties import variety_of

    try:
        return None if name.lower() == "unknown" else variety_of(name).lineage[0]
    except AswatError as error:
        raise typer.BadParameter(str(error)) from error


Dialect = Annotated[str, typer.Option(callback=_dialect, help="Any name or ISO code of a dialect, or unknown.")]
LexiconFile = Annotated[Path | None, typer.Option(help="Your own vowelled words, trusted above ours and the model.")]
Corpus = Annotated[Path, typer.Argument(metavar="DIR", help="A corpus's folder, or one release in it.")]


@text.command()
def normalize(
    dialect: Dialect = "msa",
    keep_marks: Annotated[bool, typer.Option("--keep-marks", help="Keep the vowels that were typed.")] = False,
    profile: Annotated[Profile | None, typer.Option(help="Fold the text for scoring instead, which is lossy.")] = None,
) -> None:
    """Each line of stdin as it was spoken: one Unicode form, numbers in words, no tags and no marks."""
    from corpus.text import fold, normalize

    _each_line(lambda line: fold(line, profile) if profile else normalize(line, dialect, keep_marks=keep_marks))


@text.command()
def diacritize(
    dialect: Dialect = "msa",
    lexicon: LexiconFile = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print every form, its source and its confidence.")] = False,
) -> None:
    """Each line of stdin, normalised and with its vowels."""
    from msgspec import json

    from corpus.text import diacritize, read_lexicon
    from corpus.text.prepare import prepare

    words = read_lexicon(lexicon) if lexicon else None
    if as_json:
        _each_line(lambda line: json.encode(prepare([line], dialect, words)[0]).decode())
    else:
        _each_line(lambda line: diacritize(line, dialect, words))


@text.command()
def phonemize(
    dialect: Dialect = "msa",
    lexicon: LexiconFile = None,
    pausal: Annotated[bool, typer.Option(help="Drop a word's ending before a pause.")] = True,
) -> None:
    """Each line of stdin as IPA. Missing vowels are filled in first."""
    from corpus.text import phonemize, read_lexicon

    words = read_lexicon(lexicon) if lexicon else None
    _each_line(lambda line: phonemize(line, dialect, words, pausal=pausal))


@text.command()
def buckwalter(
    to_arabic: Annotated[bool, typer.Option("--to-arabic", help="From Buckwalter to Arabic letters.")] = False,
) -> None:
    """Each line of stdin in Buckwalter transliteration, or back."""
    from corpus.text import from_buckwalter, to_buckwalter

    _each_line(from_buckwalter if to_arabic else to_buckwalter)


@text.command()
def lexicon(
    corpus: Corpus,
    to: Annotated[Path | None, typer.Option(help="A file to write, or to add to. Without it, stdout.")] = None,
    top: Annotated[int, typer.Option(min=1, help="How many words.")] = 100,
) -> None:
    """List the most frequent doubtful words with our guesses, for you to correct and a recipe to read."""
    from corpus.release.reader import open_release
    from corpus.text.doubts import doubtful_words, lexicon_text, save_doubts

    doubts = doubtful_words(open_release(corpus))
    if to:
        messages.print(f"Added {save_doubts(doubts, to, top)} of {len(doubts)} doubtful words to {to}")
    else:
        sys.stdout.buffer.write(lexicon_text(doubts[:top]).encode())


@text.command()
def dictionary(
    corpus: Corpus,
    format: Annotated[Format, typer.Option(help="Kaldi's dict folder, or a file for the Montreal Forced Aligner.")],
    to: Annotated[Path, typer.Option(help="Where to write it. Nothing may be there yet.")],
    vowelled: Annotated[bool, typer.Option("--vowelled", help="Spell the words as in text_diacritized.")] = False,
) -> None:
    """Export a pronunciation dictionary of the corpus's words."""
    from corpus.release.reader import open_release
    from corpus.text.dictionary import pronunciations, write_kaldi, write_mfa

    if to.exists() and not (format is Format.kaldi and to.is_dir() and not any(to.iterdir())):
        raise AswatError(f"{to} exists already; remove it or choose another place")
    words = pronunciations(open_release(corpus), vowelled)
    (write_kaldi if format is Format.kaldi else write_mfa)(words, to)
    messages.print(f"Wrote {len(words)} words to {to}")


def _each_line(convert: Callable[[str], str]) -> None:
    from corpus.text.lines import read_lines

    convert_once = lru_cache(maxsize=20_000)(convert)
    for line in read_lines(sys.stdin.buffer):
        sys.stdout.buffer.write(convert_once(line).encode() + b"\n")
        sys.stdout.buffer.flush()
