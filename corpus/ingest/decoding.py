"""Bytes to text."""

from pathlib import Path


def read_text(path: str | Path) -> str:
    """A file's text, whether it was saved as UTF-8, as UTF-16 or Windows-1256, with or without a BOM."""
    from bs4.dammit import UnicodeDammit

    return UnicodeDammit(Path(path).read_bytes(), user_encodings=["utf-8", "windows-1256"]).unicode_markup or ""
