"""One Unicode form for text that reads the same. Marks, hamzas, dialect letters and foreign words all stay."""

import re
import unicodedata

import regex

from corpus.text.letters import LETTERS, MARKS
from corpus.text.quranic import QURANIC_SIGN, standard_spelling

_INVISIBLE = regex.compile(r"[[\p{Cf}\p{Cc}\p{Cs}\p{Variation_Selector}\u034f\ufbb2-\ufbc2]--\s]", regex.V1)
_PRESENTATION_FORM = re.compile("[\ufb50-\ufd3d\ufd50-\ufdff\ufe70-\ufefc\uff01-\uff5e]")
_BASMALA = {"\ufdfd": "بسم الله الرحمن الرحيم"}  # the one ligature that Unicode does not spell out
_PLAIN = str.maketrans(
    "کڪیۍےہھەۃۀڢڧٲٳ" + "٠١٢٣٤٥٦٧٨٩" + "۰۱۲۳۴۵۶۷۸۹" + "٪۔−",
    "ككيييهههةةفقأإ" + "0123456789" * 2 + "%.-",
)
# A hamza mark that composed with no letter sits on a tatweel, on ى, or between two letters.
_SEATED_HAMZA = re.compile(f"[ـى]([{MARKS}]*)[\u0654\u0655]")
_LOOSE_HAMZA = re.compile(f"(?<=[{LETTERS}{MARKS}])[\u0654\u0655]")
_UNSAID = re.compile("[ـ\u0653-\u0655\u0658-\u065f]")
_STRAY_MARKS = re.compile(f"(?<![{LETTERS}{MARKS}])[{MARKS}]+")
_STACKED_MARKS = re.compile(f"[{MARKS}]{{2,}}")
_COMBINING_RUN = regex.compile(r"(\p{M}{30})\p{M}+")


def clean(text: str) -> str:
    text = _PRESENTATION_FORM.sub(_plain_letters, _INVISIBLE.sub("", text)).translate(_PLAIN)
    text = unicodedata.normalize("NFC", _COMBINING_RUN.sub(r"\1", text))  # sorting a long run takes quadratic time
    text = _UNSAID.sub("", _LOOSE_HAMZA.sub("ء", _SEATED_HAMZA.sub(r"ئ\1", text)))
    if QURANIC_SIGN.search(text):
        text = standard_spelling(text)
    text = _STRAY_MARKS.sub("", text)
    text = _STACKED_MARKS.sub(lambda marks: "".join(sorted(set(marks[0]))), text)
    return unicodedata.normalize("NFC", " ".join(text.split()))


def _plain_letters(form: re.Match[str]) -> str:
    letters = _BASMALA.get(form[0]) or unicodedata.normalize("NFKC", form[0]).strip()
    stands_for_words = "\ufdf0" <= form[0] <= "\ufdfd" and form[0] != "\ufdf2"  # but الله takes prefixes
    return f" {letters} " if stands_for_words else letters
