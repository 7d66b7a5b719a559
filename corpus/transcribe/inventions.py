"""What Whisper writes without having heard it: loops, and the credits of the subtitles that it was trained on."""

import re

from corpus.text.profiles import fold

_MOST_REPEATS = 3  # people do say a word three times over
_PHRASE_LOOP = re.compile(rf"(?<!\S)((?:\S+ ){{1,8}}?)\1{{{_MOST_REPEATS},}}")
_LETTER_LOOP = re.compile(r"([^\s\d]{1,4}?)\1{4,}")
# In the spelling of the lenient profile.
_CREDIT = re.compile(
    r"(و?لا تنسوا? )?(ال)?اشتر(كوا?|ك|اك) (في |ب)القناه|شكرا (لكم )?(علي ال|لل|ل)(مشاهده|مشاهدتكم)"
    r"|المترجم للقناه|(ال)?ترجمه( \S+)? نانسي قنقر|نانسي قنقر|(ال)?ترجمه (بواسطه|من قبل)( \S+){0,4}"
    r"|.*amara org.*|موسيقي"
)


def without_loops(text: str) -> str:
    """A loop is cut down to its first round."""
    return _PHRASE_LOOP.sub(r"\1", _LETTER_LOOP.sub(r"\1", text) + " ").strip()


def has_loop(text: str) -> bool:
    return without_loops(text) != text


def is_invented(text: str) -> bool:
    """Whether there is nothing but credits, signs or a caption such as [music]."""
    return not _CREDIT.sub("", fold(text, "lenient")).strip()
