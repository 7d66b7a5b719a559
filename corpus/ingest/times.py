"""Times as sheets and annotation files spell them."""

import re

from corpus.speakers.spelling import plain_digits

Span = tuple[int, int]  # milliseconds

_TIME = re.compile(r"(?:(?:(\d{1,3}):)?(\d{1,4}):)?(\d{0,12}\.?\d+(?:e-\d+)?)\.?\s*(ms|s|sec)?", re.IGNORECASE)


def milliseconds(text: str) -> int | None:
    """Of 75.5, 75,5, ٧٥٫٥, 1:15.5, 00:01:15,500 or 75500 ms."""
    text = plain_digits(text).strip()
    in_ms = text.lower().endswith("ms")
    if len(text) > 40 or not (match := _TIME.fullmatch(text.replace(",", "" if in_ms else "."))):
        return None
    hours, minutes, rest, _ = match.groups("0")
    return round(float(rest) if in_ms else ((int(hours) * 60 + int(minutes)) * 60 + float(rest)) * 1000)


def span_of(start: str, end: str = "", duration: str = "") -> Span | None:
    first, last = milliseconds(start), milliseconds(end or duration)
    if first is None or last is None:
        return None
    last += 0 if end else first
    return (first, last) if last > first else None
