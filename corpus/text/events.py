"""Transcribers' tags for what is not speech, such as [ضحك] and <noise>."""

import re

import regex

from corpus.text.letters import SPELLED, strip_marks

_WORD = rf"[\p{{L}}\p{{M}}{SPELLED}_/*-]{{1,40}}"
_FEW_WORDS = f"{_WORD}(?: {_WORD}){{0,2}}"
_TAG = regex.compile(rf"\[ ?{_FEW_WORDS} ?\]|<{_FEW_WORDS}>|\{{[a-zA-Z_]{{1,30}}\}}")
# Parentheses usually hold speech, so in them only the name of an event is a tag.
_ASIDE = regex.compile(rf"\( ?({_FEW_WORDS}) ?\)")
_EVENTS = re.compile(
    "ضحك|ضحكة|يضحك|تضحك|تصفيق|موسيقى|ضجيج|ضوضاء|سعال|صمت|تنفس|غير مفهوم|غير واضح|غير مسموع"
    "|laughs?|laughter|applause|music|noise|cough|silence|breath|inaudible|unintelligible|rires?|bruit",
    re.IGNORECASE,
)


def drop_events(text: str) -> str:
    """Remove the tags from cleaned text. Longer stretches in brackets are speech, and stay."""
    before = None
    for _ in range(8):  # tags can be nested
        if text == before:
            break
        before = text
        text = _ASIDE.sub(lambda aside: " " if _EVENTS.fullmatch(strip_marks(aside[1])) else aside[0], text)
        text = " ".join(_TAG.sub(" ", text).split())
    return text


def disarm_brackets(text: str) -> str:
    """Turn [خمسة], which was [5] and is speech, into (خمسة), so that it is never taken for a tag."""
    return _TAG.sub(lambda tag: f"({tag[0][1:-1]})", text)
