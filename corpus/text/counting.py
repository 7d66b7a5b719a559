"""What numbers count, and what the words around a number say about its case and gender."""

import re

from corpus.text.cardinals import Noun
from corpus.text.letters import WORD
from corpus.text.varieties import Variety

MINUTE, SECOND = Noun("دَقِيقَة", "دَقَائِق", diptote_plural=True), Noun("ثَانِيَة", "ثَوَان")
CURRENCIES: dict[str, Noun | str] = {
    sign: name
    for signs, name in (
        ("$ USD", Noun("دُولَار", "دُولَارَات")),
        ("€ EUR", "يُورُو"),
        ("£ GBP EGP SDG ج.م", Noun("جُنَيْه", "جُنَيْهَات")),
        ("IQD KWD JOD BHD DZD TND LYD د.ع د.ك د.أ د.ب د.ج د.ت د.ل", Noun("دِينَار", "دَنَانِير", diptote_plural=True)),
        ("SAR QAR OMR YER ر.س ر.ق ر.ع ر.ي", Noun("رِيَال", "رِيَالَات")),
        ("AED MAD د.إ د.م", Noun("دِرْهَم", "دَرَاهِم", diptote_plural=True)),
        ("LBP SYP ₺ ل.ل ل.س", Noun("لَيْرَة", "لَيْرَات")),
    )
    for sign in signs.split()
}
UNITS = CURRENCIES | {
    "%": "بِالْمِئَةِ",
    **dict.fromkeys(("°", "°C"), Noun("دَرَجَة", "دَرَجَات")),
    **dict.fromkeys(("km", "كلم"), Noun("كِيلُومِتْر", "كِيلُومِتْرَات")),
    **dict.fromkeys(("kg", "كغ", "كغم"), Noun("كِيلُوغْرَام", "كِيلُوغْرَامَات")),
}

_MONTHS = {
    "common": "يَنَايِر,فَبْرَايِر,مَارِس,أَبْرِيل,مَايُو,يُونْيُو,يُولْيُو,أُغُسْطُس,سِبْتَمْبِر,أُكْتُوبَر,نُوفَمْبِر,دِيسَمْبِر",
    "syriac": "كَانُون الثَّانِي,شُبَاط,آذَار,نَيْسَان,أَيَّار,حَزِيرَان,تَمُّوز,آب,أَيْلُول,تِشْرِين الْأَوَّل,تِشْرِين الثَّانِي,كَانُون الْأَوَّل",
    "hijri": "مُحَرَّم,صَفَر,رَبِيع الْأَوَّل,رَبِيع الْآخِر,جُمَادَى الْأُولَى,جُمَادَى الْآخِرَة,رَجَب,شَعْبَان,رَمَضَان,شَوَّال,ذِي الْقَعْدَة,ذِي الْحِجَّة",
}

_PREPOSITIONS = "في|من|إلى|الى|على|عن|مع|حتى|منذ|بعد|قبل|بين|خلال|نحو|حوالي|عند|تحت|فوق|كل|مقابل|قرابة|أول|آخر"
_NAMED_BY_NUMBER = "عام|سنة|رقم|صفحة|عامي|لعام|لسنة"  # عام 2000 counts nothing
_GENITIVE_AFTER = re.compile(f"[وف]?(?:{_PREPOSITIONS}|{_NAMED_BY_NUMBER}|[بل]?(?:نسبة|قيمة|مبلغ|سعر|مدة|عمر|سن))")
_NAMES_NUMBER = re.compile(f"[وف]?(?:ال)?(?:{_NAMED_BY_NUMBER})")
_NOT_COUNTED = re.compile(
    f"(?:ال|[بل]ال|لل).*|و(?!حد|لد|رق|زير|زرا|ظ|جب|ثي|ثائ|لاي|رد|سام|فا|اط).*|{_PREPOSITIONS}"
    "|أو|او|أم|ثم|هو|هي|كان|كانت|فقط|تقريبا|منهم|منها|لا|لم|ما|قد|أن|إن|يا|زائد|ناقص|ضرب|تقسيم|يساوي"
)
_FEMININE_PLURALS = re.compile(
    "دقائق|دقايق|ثوان|ثواني|ليال|ليالي|سنين|مدن|دول|قرى|غرف|نساء|نقاط|صور|قطع|مدارس|رسائل|مراحل|مناطق|حصص|فرص|شقق|جوائز"
    "|قصص|جمل|سفن|قنابل|مواد|نسخ|طرق|لجان|أسر|بنت|أخت|نفس|دار|عين|يد"
)
# Their singulars are masculine, though the plurals end as feminine ones do.
_MASCULINE_PLURALS = re.compile(
    "(?:دولار|ريال|جنيه|مليار|.*متر|.*غرام|.*جرام|لتر|مطار|قطار|قرار|خيار|اجتماع|اختبار|امتحان|طلب|حساب|ملف|مستوي|حيوان"
    "|انفجار|اتصال|مؤتمر|سنت|مستشفي|منتخب|منتج)ات"
)


def month_name(month: int, year: int, variety: Variety) -> str:
    syriac = {"iraqi", "levantine"}.intersection(variety.lineage)
    return _MONTHS["hijri" if 1300 <= year < 1500 else "syriac" if syriac else "common"].split(",")[month - 1]


def takes_genitive(previous: list[str]) -> bool:
    return bool(previous and _GENITIVE_AFTER.fullmatch(previous[-1]))


def counts(previous: list[str], following: str) -> bool:
    """Whether the word after a number is the thing counted."""
    noun = WORD.match(following)
    if not noun or len(noun[0]) < 2 or _NOT_COUNTED.fullmatch(noun[0]):
        return False
    return not (previous and _NAMES_NUMBER.fullmatch(previous[-1]))


def is_feminine(following: str) -> bool:
    noun = WORD.split(following)[1]
    if noun.endswith("ات"):
        return not _MASCULINE_PLURALS.fullmatch(noun)
    # أجهزة, أسئلة and their pattern are plurals of masculine nouns.
    return bool(_FEMININE_PLURALS.fullmatch(noun)) or (noun.endswith("ة") and not re.fullmatch("أ...ة|طلبة", noun))
