"""Bytes to text."""

import logging
from pathlib import Path

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # it warns of every empty file


def read_text(path: str | Path) -> str:
    """A file's text, whether it was saved as UTF-8, UTF-16 or Windows-1256, with or without a BOM."""
    from bs4.dammit import UnicodeDammit

    return UnicodeDammit(Path(path).read_bytes(), user_encodings=["utf-8", "windows-1256"]).unicode_markup or ""


def read_lines(path: str | Path) -> list[str]:
    """A file's lines, whatever system ended them. Unlike `splitlines`, U+2028 in a sentence ends none."""
    return read_text(path).replace("\r\n", "\n").replace("\r", "\n").split("\n")
