"""Which field each column of a sheet holds, whether its header is in English, Arabic or French."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache

from corpus.speakers.spelling import fold
from corpus.speakers.vocabulary import terms
from schemas.sources import Column

OwnHeaders = Mapping[Column, str]


def header_key(header: str) -> str:
    return fold(header).replace(" ", "")


def field_of(header: str) -> str | None:
    return _recognise(header)[1]


def find_columns(header: Sequence[str], own: OwnHeaders) -> dict[str, list[int]]:
    """The columns of each field, the likeliest first. The recipe's `columns` overrule our guesses."""
    chosen: dict[str, list[int]] = {}
    for field, wanted in own.items():
        if indexes := [index for index, name in enumerate(header) if header_key(name) == header_key(wanted)]:
            chosen[field] = indexes
    taken = {index for indexes in chosen.values() for index in indexes}
    found: dict[str, list[int]] = {}
    for index in sorted(range(len(header)), key=lambda index: _recognise(header[index])[0]):
        if index not in taken and (guess := field_of(header[index])):
            found.setdefault(guess, []).append(index)
    return found | chosen


def without_numbers(own: OwnHeaders) -> OwnHeaders:
    """Column numbers are about the sheet of files, and mean nothing in a speaker sheet."""
    return {field: header for field, header in own.items() if not header.isdecimal()}


def in_milliseconds(header: str) -> bool:
    return fold(header).endswith((" ms", " msec", " milliseconds"))


@lru_cache(maxsize=4096)
def _recognise(header: str) -> tuple[int, str | None]:
    """A header's rank among the spellings of its field, and the field."""
    if len(header) > 200:
        return 0, None
    # "Age (years)", "start_ms" and the bilingual "Speaker / المتحدث" all say it in one of their parts.
    bare = re.sub(r"\s*[(\[].*|[_ ]ms$", "", header, flags=re.IGNORECASE | re.DOTALL)
    for part in (header, bare, *re.split(r"[/\n]", bare)[:2]):
        if header_key(part) in _spellings() and (part in (header, bare) or not bare.isascii()):
            return _spellings()[header_key(part)]
    # To miss a consent column would publish people who refused, so any header that speaks of it is one.
    words = {terms("word").get(word) for word in fold(re.sub("(?<=[a-z])(?=[A-Z])", " ", header)).split()}
    return 0, "consent" if "consent" in words and "paperwork" not in words else None


@cache
def _spellings() -> dict[str, tuple[int, str]]:
    return {key.replace(" ", ""): (rank, field) for rank, (key, field) in enumerate(terms("header").items())}
