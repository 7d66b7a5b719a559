"""Named ways of folding text for comparing and scoring. They lose letters, so no release column uses them."""

import string
from collections.abc import Callable

import regex

from corpus.text.normalization import normalize
from schemas.errors import AswatError

_PUNCTUATION = regex.compile(r"[\p{P}\p{S}]")
_LONE_WAW = regex.compile(r"((?:^|\s)و)\s+")
_SPELLING_VARIANTS = str.maketrans("أإآؤئةى", "اااويهي")
_LEADERBOARD = str.maketrans(
    "پڤآأإؤئ٠١٢٣٤٥٦٧٨٩",
    "بفاااوي0123456789",
    string.punctuation + "،؛؟ء" + "".join(map(chr, range(0x064B, 0x0653))),
)


def _plain(text: str, keep_marks: bool = False) -> str:
    return " ".join(_PUNCTUATION.sub(" ", normalize(text, None, keep_marks=keep_marks)).lower().split())


def _leaderboard(text: str) -> str:
    """The Open Universal Arabic ASR Leaderboard's rules, which keep ة, ى and digits, and join a lone و to its word."""
    return " ".join(_LONE_WAW.sub(r"\1", text.translate(_LEADERBOARD)).split())


PROFILES: dict[str, Callable[[str], str]] = {
    "vowelled": lambda text: _plain(text, keep_marks=True),
    "plain": _plain,
    "lenient": lambda text: _plain(text).translate(_SPELLING_VARIANTS),
    "leaderboard": _leaderboard,
}


def fold(text: str, profile: str) -> str:
    if profile not in PROFILES:
        raise AswatError(f"{profile!r} is not a profile; choose from {', '.join(PROFILES)}")
    return PROFILES[profile](text)
