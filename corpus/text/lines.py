"""Lines of text from a stream, as they arrive."""

import codecs
import io
from collections.abc import Iterator
from typing import BinaryIO, cast

from schemas.errors import AswatError


def read_lines(stream: BinaryIO) -> Iterator[str]:
    """UTF-8, or UTF-16 with its BOM. Any other encoding can't be told from the start of a stream, and is refused."""
    utf16 = cast(io.BufferedReader, stream).peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    try:
        for line in io.TextIOWrapper(stream, "utf-16" if utf16 else "utf-8-sig"):
            yield line.removesuffix("\n")
    except UnicodeError as error:
        raise AswatError(
            "the input is not UTF-8; if it is Windows-1256, pipe it through `iconv -f cp1256 -t utf-8` first"
        ) from error
