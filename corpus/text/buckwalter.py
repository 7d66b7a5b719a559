"""Buckwalter transliteration, with the usual extra symbols for پ چ ڤ گ."""

import re

_ARABIC = "ءآأؤإئابةتثجحخدذرزسشصضطظعغـفقكلمنهوىي\u064b\u064c\u064d\u064e\u064f\u0650\u0651\u0652\u0670ٱپچڤگ"
_LATIN = "'|>&<}AbptvjHxd*rzs$SDTZEg_fqklmnhwYyFNKaui~o`{PJVG"
_TO_LATIN = str.maketrans(_ARABIC + "،؛؟", _LATIN + ",;?")
_TO_ARABIC = str.maketrans(_LATIN + "OWI,;?", _ARABIC + "أؤإ،؛؟")  # O, W and I are the spellings that XML allows

_TOKEN = re.compile(r"\S+")
# A tag, a number with a separator or a price, or a word with a letter that Buckwalter does not use.
_NOT_BUCKWALTER = re.compile(r"^<[a-z_/]+>$|\d,\d|\$\d|\d\$|[ceBCLMQRUX\u00c0-\u024f]")


def to_buckwalter(text: str) -> str:
    return text.translate(_TO_LATIN)


def from_buckwalter(text: str) -> str:
    return _TOKEN.sub(lambda t: t[0] if _NOT_BUCKWALTER.search(t[0]) else t[0].translate(_TO_ARABIC), text)
