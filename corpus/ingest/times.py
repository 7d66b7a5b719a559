"""Times as sheets and annotation files spell them."""

import re
import unicodedata

from corpus.speakers.spelling import plain_digits

Span = tuple[int, int]  # milliseconds
TIMES = ("start", "end", "offset", "duration")  # the fields of a row that hold them

_TIME = re.compile(r"(?:(?:(\d{1,3}):)?(\d{1,4}):)?(\d{0,12}\.?\d+(?:e[+-]?\d\d?)?)\.?(ms|s|sec)?")
_THOUSANDS = re.compile(
    r"[\s'٬](?=\d{3}\b|m?s)|[.,](?=\d{3}[.,]\d|\d{3} ms)"
)  # a lone mark is decimal, except in milliseconds


def milliseconds(text: str) -> int | None:
    """Of 75.5, 75,5, ٧٥٫٥, 1,075.5, 1:15.5, 00:01:15,500 or 75500 ms."""
    text = _THOUSANDS.sub("", plain_digits(unicodedata.normalize("NFKC", text[:40])).lower().strip()).replace(",", ".")
    if not (match := _TIME.fullmatch(text)):
        return None
    hours, minutes, rest, unit = match.groups("0")
    time = float(rest) if unit == "ms" else ((int(hours) * 60 + int(minutes)) * 60 + float(rest)) * 1000
    return round(time) if time < 1e10 else None


def span_of(start: str, end: str = "", duration: str = "") -> Span | None:
    first, last = milliseconds(start), milliseconds(end or duration)
    if first is None or last is None:
        return None
    last += 0 if end else first
    return (first, last) if last > first else None
