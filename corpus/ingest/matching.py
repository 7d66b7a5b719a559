"""Finding the file that a row names, however its path was typed."""

import posixpath
import re
from collections.abc import Collection
from functools import cached_property
from pathlib import Path

from corpus.ingest.listing import Listing
from corpus.ingest.names import composed, suffix_of, without_audio_suffix


class FileIndex:
    def __init__(self, listing: Listing) -> None:
        self._listing = listing
        self._root = listing.root.as_posix().rstrip("/")
        self._prefixes: dict[Path, str] = {}

    def find(self, reference: str, folder: Path, hints: Collection[str] = ()) -> list[str]:
        """The names of the files that fit a path in a sheet in `folder`. `hints` are the row's speaker and label."""
        typed = posixpath.normpath(reference.replace("\\", "/"))
        if folder not in self._prefixes:
            self._prefixes[folder] = folder.as_posix()
        beside = posixpath.normpath(posixpath.join(self._prefixes[folder], typed))
        for name in (beside.removeprefix(f"{self._root}/"), typed):
            if name in self._listing.audio:
                return [name]
        fits = self._by_ending(typed)
        nearby = _key(beside.removeprefix(f"{self._root}/"))
        for narrows in (
            lambda name: _key(name) in (nearby, _key(typed)),
            lambda name: suffix_of(name) == suffix_of(typed),
            lambda name: f"/{composed(name)}".endswith(f"/{composed(typed)}"),
            lambda name: set(hints).intersection(composed(name).split("/")),
        ):
            if len(fits) > 1:
                fits = [name for name in fits if narrows(name)] or fits
        return fits

    def outside(self, reference: str, folder: Path) -> Path | None:
        """The file that a manifest or a Kaldi directory keeps elsewhere on this machine."""
        if self._listing.is_copy:
            return None
        # Kaldi's paths start from the recipe's folder, two above data/train.
        for start in (folder, *folder.parents[:2]):
            path = start / reference.replace("\\", "/")
            try:
                if path.is_file() and not path.resolve().is_relative_to(self._listing.root):
                    return path.resolve()
            except (OSError, ValueError):  # a cell too long or too odd to be a path
                return None
        return None

    def _by_ending(self, typed: str) -> list[str]:
        key = _key(typed)
        if key in self._endings:
            return self._endings[key]
        # A longer path is from the machine that the sheet was made on.
        while "/" in key:
            key = key.partition("/")[2]
            if whole := [name for name in self._endings.get(key, ()) if name.count("/") == key.count("/")]:
                return whole
        return self._numbered.get(number_in(typed) or "", [])

    @cached_property
    def _endings(self) -> dict[str, list[str]]:
        endings: dict[str, list[str]] = {}
        for name in self._listing.audio:
            key = _key(name)
            while key:
                endings.setdefault(key, []).append(name)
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
