"""Whole numbers as vowelled Standard Arabic words, agreeing in gender and case."""

from typing import Literal, NamedTuple

from corpus.text.letters import DAMMA, DAMMATAN, FATHA, FATHATAN, KASRA, KASRATAN, strip_marks

Case = Literal["nominative", "genitive"]
LIMIT = 10**15


class Noun(NamedTuple):
    """Something counted, without case endings."""

    singular: str
    plural: str
    diptote_plural: bool = False

    @property
    def feminine(self) -> bool:
        return self.singular.endswith("ة")


ZERO = "صِفْر"
_MASCULINE = ("", "وَاحِد", "اثْن", "ثَلَاثَة", "أَرْبَعَة", "خَمْسَة", "سِتَّة", "سَبْعَة", "ثَمَانِيَة", "تِسْعَة", "عَشَرَة")
_FEMININE = ("", "وَاحِدَة", "اثْنَت", "ثَلَاث", "أَرْبَع", "خَمْس", "سِتّ", "سَبْع", "ثَمَان", "تِسْع", "عَشْر")
_TENS = ("", "", "عِشْر", *_FEMININE[3:10])
_ORDINALS = ("", "الْحَادِي", "الثَّانِي", "الثَّالِث", "الرَّابِع", "الْخَامِس", "السَّادِس", "السَّابِع", "الثَّامِن", "التَّاسِع", "الْعَاشِر")
_SCALES = (
    (10**12, Noun("تِرِيلْيُون", "تِرِيلْيُونَات")),
    (10**9, Noun("مِلْيَار", "مِلْيَارَات")),
    (10**6, Noun("مِلْيُون", "مَلَايِين", diptote_plural=True)),
    (10**3, Noun("أَلْف", "آلَاف")),
)
SCALE_WORDS = {strip_marks(word): word for _, scale in _SCALES for word in (scale.singular, scale.plural)}


def cardinal(number: int, case: Case = "nominative", feminine: bool = False, before_noun: bool = False) -> str:
    """`feminine` is the gender of what is counted, and `before_noun` says that it is named next."""
    if number == 0:
        return _declined(ZERO, case)
    parts = []
    for size, scale in _SCALES:
        count, number = divmod(number, size)
        if count:
            parts.append(_scaled(count, scale, case, bound=before_noun and not number))
    hundreds, rest = divmod(number, 100)
    if hundreds:
        parts.append(_hundreds(hundreds, case, bound=before_noun and not rest))
    if rest:
        parts.append(_below_hundred(rest, case, feminine, before_noun))
    return " وَ".join(parts)


def counted(count: int, noun: Noun, case: Case, bound: bool = False) -> str:
    """So many of a noun: دولار واحد, دولاران, ثلاثة دولارات, عشرون دولارا, مئة دولار."""
    if count == 1:
        return f"{_declined(noun.singular, case)} {cardinal(1, case, noun.feminine)}"
    rest = count % 100
    if rest in (1, 2):
        last = _declined(noun.singular, case, bound) if rest == 1 else _dual(noun.singular, case, bound)
        return f"{counted(count - rest, noun, case)} وَ{last}" if count > 100 else last
    if 3 <= rest <= 10:
        word = noun.plural + FATHA if noun.diptote_plural and not bound else _declined(noun.plural, "genitive", bound)
    elif rest:
        word = noun.singular + (FATHA if bound else FATHATAN if noun.feminine else FATHATAN + "ا")
    else:
        word = _declined(noun.singular, "genitive", bound)
    return f"{cardinal(count, case, noun.feminine, before_noun=True)} {word}"


def ordinal(number: int, case: Case, feminine: bool = False) -> str:
    """The first to the thirty-first, for days and hours."""
    if number == 1:
        return _declined("الْوَاحِدَة" if feminine else "الْأَوَّل", case, bound=True)
    tens, units = divmod(number, 10) if number > 10 else (0, number)
    word = _ORDINALS[units] + (FATHA + "ة" if feminine else "")
    if tens == 1:
        return f"{word}{FATHA} {'عَشْرَةَ' if feminine else 'عَشَرَ'}"
    if not word.endswith("ي"):
        word = _declined(word, case, bound=True)
    if not tens:
        return word
    decade = _plural("الْعِشْر" if tens == 2 else "الثَّلَاث", case)
    return f"{word} وَ{decade}" if units else decade


def digit_by_digit(digits: str) -> str:
    return " ".join(ZERO if digit == "0" else "اثْنَان" if digit == "2" else _MASCULINE[int(digit)] for digit in digits)


def _scaled(count: int, scale: Noun, case: Case, bound: bool) -> str:
    return _declined(scale.singular, case, bound) if count == 1 else counted(count, scale, case, bound)


def _hundreds(count: int, case: Case, bound: bool) -> str:
    if count == 1:
        return _declined("مِئَة", case, bound)
    if count == 2:
        return _dual("مِئَة", case, bound)
    multiplier = _declined(_FEMININE[count], "genitive" if count == 8 else case, bound=True)
    return multiplier + _declined("مِئَة", "genitive", bound)


def _below_hundred(number: int, case: Case, feminine: bool, bound: bool) -> str:
    tens, units = divmod(number, 10) if number > 10 else (0, number)
    stem = (_FEMININE if feminine else _MASCULINE)[units]
    if tens == 1:
        special = {1: "إِحْدَى" if feminine else "أَحَدَ", 2: _dual(stem, case, bound=True)}
        first = special.get(units) or ("ثَمَانِيَ" if stem == "ثَمَان" else stem + FATHA)
        return f"{first} {'عَشْرَةَ' if feminine else 'عَشَرَ'}"
    if tens:
        decade = _plural(_TENS[tens], case)
        if not units:
            return decade
        first = "إِحْدَى" if feminine and units == 1 else _below_hundred(units, case, feminine, bound=False)
        return f"{first} وَ{decade}"
    if units == 2:
        return _dual(stem, case)
    if stem == "ثَمَان":
        return "ثَمَانِي" if bound else stem + KASRATAN
    return _declined(stem, case, bound and units > 2)


def _declined(stem: str, case: Case, bound: bool = False) -> str:
    """A bound word is definite or the first of a genitive pair, and takes no tanwin."""
    if case == "nominative":
        return stem + (DAMMA if bound else DAMMATAN)
    return stem + (KASRA if bound else KASRATAN)


def _dual(stem: str, case: Case, bound: bool = False) -> str:
    stem = stem.replace("ة", "ت") + FATHA + ("ا" if case == "nominative" else "يْ")
    return stem if bound else stem + "نِ"


def _plural(stem: str, case: Case) -> str:
    return stem + (DAMMA + "ونَ" if case == "nominative" else KASRA + "ينَ")
