"""Finding numbers in cleaned text and spelling them as vowelled words."""

import re

from corpus.text.cardinals import LIMIT, SCALE_WORDS, Case, Noun, cardinal, counted, digit_by_digit, ordinal
from corpus.text.counting import CURRENCIES, MINUTE, SECOND, UNITS, counts, is_feminine, month_name, takes_genitive
from corpus.text.letters import LETTERS, MARKS, SHADDA, SPELLED, SUKUN, SUN_LETTERS, WORD, strip_marks
from corpus.text.varieties import Variety

_FRACTIONS = {"½": "نِصْف", "1/2": "نِصْف", "⅓": "ثُلُث", "1/3": "ثُلُث", "¼": "رُبْع", "1/4": "رُبْع"}
_FRACTIONS |= dict.fromkeys(("¾", "3/4"), "ثَلَاثَةُ أَرْبَاع") | dict.fromkeys(("⅔", "2/3"), "ثُلُثَان")
_PREFIXES = {"و": "وَ", "ف": "فَ", "ب": "بِ", "ل": "لِ", "ك": "كَ"}
_NO_TANWIN = str.maketrans("\u064c\u064d", "\u064f\u0650")
_LATIN = "A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f"
_IN_WORD = f"[{_LATIN}{LETTERS}{MARKS}]"
_CURRENCY = "|".join(map(re.escape, CURRENCIES))
_UNIT = "|".join(map(re.escape, sorted(UNITS, key=len, reverse=True)))
_NUMBER = re.compile(
    rf"""
    (?:(?<!{_IN_WORD})(?P<prefix>[وف]?(?:[بك]?ال|لل|[بلك])|[وف])[{MARKS}]?\ ?)?
    (?:
        (?<!{_IN_WORD})(?P<currency>{_CURRENCY})\ ?(?=[0-9]) | (?P<percent>%)(?=[0-9]) | (?<![{_LATIN}0-9])
    )
    (?:
        (?P<date>\d{{4}}(?P<sep>[-/.])\d\d?(?P=sep)\d\d?|\d\d?(?P<sep2>[-/.])\d\d?(?P=sep2)\d{{4}}|\d\d?/\d\d?/\d\d)(?!\d)
      | (?P<time>(?:[01]?\d|2[0-4])(?::[0-5]\d){{1,2}})(?!:?\d)
      | (?P<phone>\+\d{{1,4}}(?:[\ -]?\d){{6,}}+|0\d{{1,4}}(?:[\ -]\d{{2,}}){{2,}}+|0\d{{1,4}}[\ -]\d{{6,}}+
          |\d{{3}}-\d{{3}}-\d{{4}}(?!\d))
      | (?:(?P<wholes>\d{{1,9}})\ ?(?=[½⅓¼¾⅔]))?(?P<fraction>[½⅓¼¾⅔]|(?<!/)(?:1/[234]|2/3|3/4)(?![\d/]))
      | (?P<minus>(?<![^\ (])-)?
        (?P<whole>[1-9]\d{{0,2}}(?:(?:[,٬،]\d{{3}})++(?!\d)|(?:\.\d{{3}}){{2,}}+(?!\d)|(?:\ 000)++(?!\d))|\d++)
        (?:(?:[.٫]|(?<![\d],\d)(?<!\d,\d\d),(?!\d+,\d))(?P<decimals>\d++)(?!\.\d))?
        (?:\ ?(?P<unit>{_UNIT})(?!(?<={_IN_WORD}){_IN_WORD})(?![0-9]))?
        (?(currency)(?:\ (?P<scale>{"|".join(SCALE_WORDS)})(?!{_IN_WORD}))?)
    )
    (?![{_LATIN}])
    """,
    re.VERBOSE | re.ASCII,
)
_DIGIT = re.compile("[0-9½⅓¼¾⅔]")
_DIALLED = re.compile("هاتف|تلفون|تليفون|موبايل|جوال|رقم|رمز|حساب|اتصل")


def spell_numbers(text: str, variety: Variety) -> str:
    """Digits inside a Latin word, as in mp3 or 3arabi, are part of that word and stay."""
    if not _DIGIT.search(text):
        return text

    def spell(number: re.Match[str]) -> str:
        before, after = text[max(0, number.start() - 40) : number.start()], text[number.end() : number.end() + 40]
        previous, following = strip_marks(before).split()[-2:], strip_marks(after).split()[:1]
        prefix = number["prefix"] or ""
        genitive = not variety.standard or bool(prefix.lstrip("وف").removeprefix("ال")) or takes_genitive(previous)
        words = _words(number, "genitive" if genitive else "nominative", previous, "".join(following), variety)
        words = WORD.sub(rf"{SPELLED}\1", _attach(prefix, words))
        return f"{' ' * _touches(before[-1:])}{words}{' ' * _touches(after[:1])}"

    spelled = _NUMBER.sub(spell, text)
    return spelled if spelled == text else spell_numbers(spelled, variety)  # in 10:30½ one number hides the next


def _touches(neighbour: str) -> bool:
    return neighbour.isalnum() or strip_marks(neighbour) != neighbour


def _words(number: re.Match[str], case: Case, previous: list[str], following: str, variety: Variety) -> str:
    if number["date"]:
        return _date(re.split("[-/.]", number["date"]), case, variety)
    if number["time"]:
        return _time([int(part) for part in number["time"].split(":")], case)
    if number["phone"]:
        return "زَائِد " * number["phone"].startswith("+") + digit_by_digit(re.sub(r"\D", "", number["phone"]))
    unit = UNITS.get(number["unit"] or number["currency"] or number["percent"])
    if number["fraction"]:
        words = f"{cardinal(int(number['wholes']), case)} وَ" if number["wholes"] else ""
        words += _FRACTIONS[number["fraction"]]
    else:
        whole, decimals = re.sub(r"\D", "", number["whole"]), number["decimals"]
        words = "سَالِب " if number["minus"] else ""
        if len(whole) >= len(str(LIMIT)) or _is_code(number["whole"], previous):
            words += digit_by_digit(whole)
        elif isinstance(unit, Noun) and not (decimals or number["scale"]):
            return words + counted(int(whole), unit, case)
        else:
            has_noun = not (unit or decimals) and counts(previous, following)
            words += cardinal(int(whole), case, has_noun and is_feminine(following), has_noun)
        if decimals:
            spelled_out = decimals.startswith("0") or len(decimals) > 2
            words += f" فَاصِلَة {digit_by_digit(decimals) if spelled_out else cardinal(int(decimals), case)}"
    if number["scale"]:  # $5 مليون is said with its currency last
        words += f" {SCALE_WORDS[number['scale']]}"
    return f"{words} {unit.singular if isinstance(unit, Noun) else unit}" if unit else words


def _is_code(digits: str, previous: list[str]) -> bool:
    if len(digits) > 1 and digits.startswith("0"):
        return True
    return len(digits) >= 7 and digits.isdigit() and bool(_DIALLED.search(" ".join(previous)))


def _date(parts: list[str], case: Case, variety: Variety) -> str:
    day, month, year = map(int, reversed(parts) if len(parts[0]) == 4 else parts)
    if month > 12:
        day, month = month, day
    if not (1 <= day <= 31 and 1 <= month <= 12):
        return " ".join(cardinal(int(part), case) for part in parts)
    return f"{ordinal(day, case)} مِنْ {month_name(month, year, variety)} {cardinal(year, 'genitive')}"


def _time(parts: list[int], case: Case) -> str:
    hour = ordinal(parts[0] or 12, case, feminine=True)
    rest = (counted(count, noun, case) for count, noun in zip(parts[1:], (MINUTE, SECOND), strict=False) if count)
    return " وَ".join((hour, *rest))


def _attach(prefix: str, words: str) -> str:
    """Join و, ب, ال and their like, which are written against a number or just before it, to its first word."""
    definite = prefix.endswith(("ال", "لل"))
    if definite and not words.startswith("ال"):
        first, space, rest = words.partition(" ")
        first = first.translate(_NO_TANWIN)
        first = f"{first[:2]}{SHADDA}{first[2:]}" if first[0] in SUN_LETTERS else SUKUN + first
        words = f"ال{first}{space}{rest}"
    particles = prefix[:-2] + "ل" * prefix.endswith("لل") if definite else prefix
    if particles.endswith("ل") and words.startswith("ال"):
        words = words[1:]
    return "".join(_PREFIXES[letter] for letter in particles) + words
