"""Quranic spelling to standard spelling, so that a long vowel is still there once the marks are stripped."""

import re

from corpus.text.letters import (
    DAGGER_ALIF,
    DAMMATAN,
    FATHA,
    FATHATAN,
    KASRATAN,
    LETTERS,
    LONG_DAMMA,
    LONG_KASRA,
    MARKS,
    SHADDA,
    SUKUN,
    WORD,
    strip_marks,
)

_SIGNS = "\u0610-\u061a\u06d6-\u06ed\u08d3-\u08ff"
QURANIC_SIGN = re.compile(f"[ٱ{DAGGER_ALIF}{_SIGNS}]")

# Words whose long a is unwritten in standard spelling too. The first group ends at the letter that carries it.
UNWRITTEN_ALIF = re.compile(
    "(أ?[وف]?[بكل]?(?:ه(?=ذا$|ذه$|ذان$|ذين$|ؤلاء$|كذا$)|ذ(?=لك(?:ما?|ن)?$)|(?:ال|ل)?(?:رحم(?=ن$)|أول(?=ئكم?$)"
    "|إل(?=ه(?:ا|ي|ية|ين|ك|كم|نا|ه|هم)?$)))|[وف]?ل(?=كن(?:ه|ها|هم|هما|هن|ك|كم|ي|ني|نا|ا|نا)?$)"
    "|[وف]?(?:[بتأآ]?ال|ل|آ)ل(?=هم?$))"
)

_ORDINARY_SIGNS = str.maketrans(
    {"ٱ": "ا", "\u06e1": SUKUN, "\u08f0": FATHATAN, "\u08f1": DAMMATAN, "\u08f2": KASRATAN, "\u06e8": "ن"}
)
_WORD_END = f"(?![{MARKS}]*[{LETTERS}])"
_RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        # The small waw and ya lengthen the pronoun ه, and are letters anywhere else.
        (f"(ه[{MARKS}]?)\u06e5{_WORD_END}", rf"\1{LONG_DAMMA}"),
        (f"(ه[{MARKS}]?)\u06e6{_WORD_END}", rf"\1{LONG_KASRA}"),
        ("\u06e5", "و"),
        ("[\u06e6\u06e7]", "ي"),
        # A number in a verse ornament is not recited, and neither are pause signs.
        (rf"﴿\d+﴾|[{_SIGNS}]", ""),
        # In جَآءَ and مَآ the madda is length, not a hamza.
        (f"({FATHA}{SHADDA}?)آ(?=[ءئؤ]|[{LETTERS}][{MARKS}]?{SHADDA}|{_WORD_END})", r"\1ا"),
        # In صَلَوٰة and أَدْرَىٰكَ the letter is only the alif's seat.
        (f"(?<=[{FATHA}{SHADDA}])(?:و{DAGGER_ALIF}ا?|ى{DAGGER_ALIF}(?!{_WORD_END}))", "ا"),
    )
]


def standard_spelling(text: str) -> str:
    text = text.translate(_ORDINARY_SIGNS)
    for pattern, replacement in _RULES:
        text = pattern.sub(replacement, text)
    return WORD.sub(_write_alifs, text)


def _write_alifs(found: re.Match[str]) -> str:
    word = found[0]
    if DAGGER_ALIF not in word or UNWRITTEN_ALIF.match(strip_marks(word)):
        return word
    return re.sub(f"(?<![اى]){DAGGER_ALIF}+(?![اى])", "ا", word)
