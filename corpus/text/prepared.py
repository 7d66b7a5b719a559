"""What a transcript becomes. This module is cheap to import."""

import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path

from msgspec import Struct

from catalog import ROOT
from schemas.records import Origin


class PreparedText(Struct, frozen=True, gc=False):
    """The forms of one transcript. They are None when nothing is spoken."""

    normalized: str | None = None
    diacritized: str | None = None
    phonemes: str | None = None
    diacritics_source: Origin | None = None  # None too when there is nothing to vowel, as in a foreign word
    confidence: float | None = None  # the mean over the Arabic words, from 0 to 1
    numbers_expanded: bool = False


@cache
def text_version() -> str:
    """Changes with this package's code, our lexicons and sound rules, and the model."""
    digest = hashlib.sha256(version("text2tashkeel").encode())
    code, lexicons = Path(__file__).parent.glob("*.py"), (ROOT / "lexicons").glob("*.yaml")
    for path in (*sorted(code), *sorted(lexicons), ROOT / "phonology.yaml", ROOT / "dialects.tsv"):
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:16]
