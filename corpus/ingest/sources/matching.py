"""Finding the file that a row names, however its path was typed."""

import posixpath
import re
from collections.abc import Sequence
from functools import cached_property
from itertools import permutations
from pathlib import Path

from corpus.ingest.names import composed, suffix_of, without_audio_suffix
from corpus.ingest.sources.listing import Listing

_FEW = 16  # more files than this differ by their folders, not by extension or letter case


class FileIndex:
    def __init__(self, listing: Listing) -> None:
        self._listing = listing
        self._root = listing.root.as_posix().rstrip("/")

    def find(self, reference: str, folder: Path, hints: Sequence[str] = ()) -> list[str]:
        """The names of the files that fit a path in a sheet in `folder`. `hints` are the row's speaker and label."""
        typed = posixpath.normpath(reference.replace("\\", "/"))
        beside = posixpath.normpath(posixpath.join(folder.as_posix(), typed)).removeprefix(f"{self._root}/")
        for name in (beside, typed):
            if name in self._listing.audio:
                return [name]
        fits = self._whole.get(_key(beside)) or self._by_key(_key(typed), hints)
        for narrows in (
            lambda name: suffix_of(name) == suffix_of(typed),
            lambda name: f"/{composed(name)}".endswith(f"/{composed(typed)}"),
        ):
            if 1 < len(fits) <= _FEW:
                fits = [name for name in fits if narrows(name)] or fits
        return fits

    def _by_key(self, key: str, hints: Sequence[str]) -> list[str]:
        if key in self._whole:
            return self._whole[key]
        if len(fits := self._endings.get(key, [])) > 1:
            # 1.wav is in every speaker's folder, and the row says whose it is.
            folders = ("/".join(order) for count in (2, 1) for order in permutations(hints, count))
            return next(filter(None, (self._endings.get(f"{folder.casefold()}/{key}") for folder in folders)), fits)
        # A longer path is from the machine that the sheet was made on.
        ending = key
        while not fits and "/" in ending:
            ending = ending.partition("/")[2]
            fits = self._whole.get(ending, [])
        return fits or self._numbered.get(number_in(key) or "", [])

    @cached_property
    def _whole(self) -> dict[str, list[str]]:
        whole: dict[str, list[str]] = {}
        for name in self._listing.audio:
            whole.setdefault(_key(name), []).append(name)
        return whole

    @cached_property
    def _endings(self) -> dict[str, list[str]]:
        endings: dict[str, list[str]] = {}
        for key, names in self._whole.items():
            while key:
                endings.setdefault(key, []).extend(names)
                key = key.partition("/")[2]
        return endings

    @cached_property
    def _numbered(self) -> dict[str, list[str]]:
        numbered: dict[str, list[str]] = {}
        for key, names in self._endings.items():
            if number := number_in(key):
                numbered.setdefault(number, []).extend(names)
        return numbered


def number_in(text: str) -> str | None:
    """What a spreadsheet makes of an id: 007 becomes 7, or 7.0."""
    match = re.fullmatch(r"0*([0-9]+)(?:\.0+)?", text)
    return match[1] if match else None


def _key(path: str) -> str:
    return without_audio_suffix(composed(path)).casefold()
