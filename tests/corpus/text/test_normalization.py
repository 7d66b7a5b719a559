import pytest

from corpus.text import fold, from_buckwalter, normalize, to_buckwalter
from schemas.errors import AswatError


@pytest.mark.parametrize(
    ("typed", "spoken"),
    [
        ("ﺍﻟﺴﻼﻡ ﻷ ﻵ ﻹ", "السلام لأ لآ لإ"),
        ("محمدﷺقال", "محمد صلى الله عليه وسلم قال"),
        ("﷽", "بسم الله الرحمن الرحيم"),
        ("وﷲ", "والله"),
        ("جمـــيل", "جميل"),
        ("\u200fمر\ufeffحبا\u202b بك\u202c\u00a0\tيا  صديقي\r", "مرحبا بك يا صديقي"),
        ("ا\u0654حمد ا\u0653من ا\u0655لى مو\u0654من سي\u0654ل", "أحمد آمن إلى مؤمن سئل"),
        ("س\u06cc\u0654ل سى\u0654ل سـ\u0654ل", "سئل سئل سئل"),
        ("کتاب علی", "كتاب علي"),
        ("گال چاي پرده ڤيلا ڨال ژاكيت", "گال چاي پرده ڤيلا ڨال ژاكيت"),
        ("رحت للcafé و شريت mp3 و 3arabi", "رحت للcafé و شريت mp3 و 3arabi"),
        ("إلى المدرسة، أم على الهدى؟", "إلى المدرسة، أم على الهدى؟"),
        ("قال [ضحك] نعم <noise> (تصفيق) {cough} [غير مفهوم]", "قال نعم"),
        ("قال (وهو يمشي) نعم [وهذه جملة كاملة قالها]", "قال (وهو يمشي) نعم [وهذه جملة كاملة قالها]"),
        ("[5]", "(خمسة)"),
        ("[ضحك].", ""),
        ("", ""),
    ],
)
def test_what_was_said_is_kept(typed, spoken):
    assert normalize(typed) == spoken


@pytest.mark.parametrize(
    ("quranic", "standard"),
    [
        ("ٱلْحَمْدُ لِلَّهِ رَبِّ ٱلْعَٰلَمِينَ ۝", "الحمد لله رب العالمين"),
        ("ٱلرَّحْمَـٰنِ", "الرحمن"),
        ("ذَٰلِكَ ٱلْكِتَـٰبُ لَا رَيْبَ ۛ فِيهِ ۛ", "ذلك الكتاب لا ريب فيه"),
        ("ٱلصَّلَوٰةَ ٱلسَّمَٰوَٰتِ", "الصلاة السماوات"),
        ("أُو۟لَٰٓئِكَ عَلَىٰ", "أولئك على"),
        ("وَمَآ أَدْرَىٰكَ", "وما أدراك"),
        ("دَاوُۥدَ إِبْرَٰهِـۧمَ", "داوود إبراهيم"),
        ("ٱلضَّآلِّينَ ﴿٧﴾", "الضالين"),
        ("ٱلْقُرْآن", "القرآن"),
    ],
)
def test_quranic_spelling_loses_no_long_vowel(quranic, standard):
    assert normalize(quranic) == standard


def test_shadda_and_its_vowel_have_one_order():
    forms = {
        normalize(f"رب{marks}", keep_marks=True) for marks in ("\u0651\u064e", "\u064e\u0651", "\u064e\u0651\u064e")
    }
    assert forms == {"رب\u064e\u0651"}


@pytest.mark.parametrize(
    ("profile", "folded"),
    [
        ("vowelled", "أَهلا إلى مدرسة سماء پنكة ثَلَاثَةٍ ok"),
        ("plain", "أهلا إلى مدرسة سماء پنكة ثلاثة ok"),
        ("lenient", "اهلا الي مدرسه سماء پنكه ثلاثه ok"),
        ("leaderboard", "اهلا الى مدرسة سما بنكة 3 OK"),
    ],
)
def test_profiles(profile, folded):
    assert fold("أَهلا، إلى مدرسة سماء پنكة ٣ OK!", profile) == folded


def test_the_leaderboard_joins_a_lone_waw():
    assert fold("و قال ، و  هو يمشي", "leaderboard") == "وقال وهو يمشي"


def test_unknown_names_are_refused():
    with pytest.raises(AswatError, match="lenient"):
        fold("نص", "loose")
    with pytest.raises(AswatError, match="not a known dialect"):
        normalize("نص", "klingon")


def test_buckwalter():
    assert to_buckwalter("ذَهَبَ إِلَى الشَّاطِئ؟") == "*ahaba <ilaY Al$a~ATi}?"
    assert from_buckwalter("*ahaba <ilaY Al$a~ATi}? <noise> café") == "ذَهَبَ إِلَى الشَّاطِئ؟ <noise> café"
    assert from_buckwalter("OHmd Iyh") == "أحمد إيه"
