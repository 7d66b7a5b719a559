import subprocess
import sys
import unicodedata

import pytest
import yaml

from benchmarks.text_diacritics import catt_sentences
from benchmarks.text_scoring import error_rates
from catalog import ROOT
from corpus.speakers.dialects import all_dialects
from corpus.text import diacritize, strip_marks
from corpus.text.letters import WORD
from corpus.text.prepare import prepare
from corpus.text.prepared import PreparedText
from corpus.text.tables import our_tables


@pytest.mark.parametrize(
    ("dialect", "vowelled"),
    [
        ("msa", "ذَهَبَ الْوَلَدُ إِلَى الْمَدْرَسَةِ."),
        (None, "ذَهَب الْوَلَد إِلَى الْمَدْرَسَة."),
        ("egyptian", "كِتَابْهَا عَلَى الْمَكْتَب"),
        ("msa", "صِفْر"),
        ("msa", "وَاحِد اِثْنَان ثَلَاثَة"),
        ("msa", "عِلْم"),
        ("msa", "قَلَم"),
        ("msa", "شُكْرًا"),
        ("msa", "اُكْتُبْ"),
        ("msa", "اِفْتَحِ الْبَابَ"),
        ("msa", "شَغِّلِ الْمُكَيِّفَ"),
        ("msa", "أَغْلَقَ الرَّجُلُ الْبَابَ"),
        ("iraqi", "سِدّ الْبَاب"),
        ("baghdadi", "عَلِّي التِّلْفِزْيَوْن"),
        ("iraqi", "عَلِي رَاح لِلسُّوگ"),
        ("iraqi", "طَفِّي الْاِضَاءَة"),
        ("levantine", "شُو بِدَّك عَالْبَاب"),
        ("kuwaiti", "وَايِد زَيْن"),
        ("moroccan", "بْغِيت le weekend دَابَا"),
    ],
)
def test_readings(dialect, vowelled):
    assert diacritize(strip_marks(vowelled), dialect) == unicodedata.normalize("NFC", vowelled)


@pytest.mark.parametrize(
    ("typed", "start"),
    [("كُتب الطالب جديدة", "كُتُب"), ("قُتل الرجل", "قُتِلَ"), ("يُستخدم الماء كثيرا", "يُسْتَخْدَمُ"), ("مَن هذا", "مَن")],
)
def test_one_typed_mark_steers_the_rest_of_its_word(typed, start):
    assert diacritize(typed).startswith(start)


def test_sources_and_confidence():
    typed, partly, listed, guessed, foreign, tag = prepare(
        ["سِدّ الْبَاب", "سِدّ الباب", "سد الباب", "الطائرة", "hello", "[ضحك]"], "iraqi"
    )
    assert [row.diacritics_source for row in (typed, partly, listed, guessed)] == [
        "person",
        "mixed",
        "lexicon",
        "model",
    ]
    assert 1 == typed.confidence > partly.confidence > listed.confidence > guessed.confidence > 0
    assert foreign == PreparedText("hello", "hello", "⟨hello⟩")
    assert tag == PreparedText()


def test_the_iraqi_recipes_commands_need_no_guess():
    labels = yaml.safe_load((ROOT / "recipes" / "iraqi-commands.yaml").read_bytes())["labels"]
    assert [row.diacritics_source for row in prepare(list(labels.values()), "iraqi")] == ["lexicon"] * 22


def test_buckwalter_text_is_prepared_as_arabic():
    assert prepare(["Sifor"], "msa", buckwalter=True) == prepare(["صِفْر"], "msa")


def test_a_result_does_not_depend_on_its_batch():
    texts = ["كتب", "ذهب الولد إلى المدرسة في الصباح الباكر مع أخيه", "كتب الدرس", "كتب"]
    assert prepare(texts, "msa") == prepare(texts[::-1], "msa")[::-1] == [prepare([t], "msa")[0] for t in texts]


def test_a_long_line_is_vowelled_to_its_end():
    sentence = "ذَهَبَ الْوَلَدُ إِلَى الْمَدْرَسَةِ. "
    rates = error_rates([(sentence * 100, diacritize(strip_marks(sentence) * 100))], endings=False)
    assert rates.der < 1


def test_error_rate_on_the_catt_benchmark(data):
    pairs = [(sentence, diacritize(strip_marks(sentence))) for sentence in catt_sentences(data / "text")]
    assert error_rates(pairs).der <= 4.4


def test_confidence_foretells_errors(data):
    references = catt_sentences(data / "text")[::4]
    rows = zip(references, prepare([strip_marks(sentence) for sentence in references], "msa"), strict=True)
    pairs = [(reference, row.diacritized) for reference, row in sorted(rows, key=lambda pair: pair[1].confidence)]
    third = len(pairs) // 3
    assert error_rates(pairs[:third]).wer > 1.5 * error_rates(pairs[-third:]).wer


def test_scoring_forgives_only_what_sounds_the_same():
    assert error_rates([("كِتَابًا مَكْتُوبٌ", "كِتاباً مَكتوبٌ")]) == (0, 0)
    assert error_rates([("كَتَبَ لَهُ", "كُتَبُ لَهُ")]) == (40, 50)
    assert error_rates([("كَتَبَ", "كَتَبُ")], endings=False) == (0, 0)
    assert error_rates([("مِنْ", "مِن")], strict=True) == (50, 100)


@pytest.mark.parametrize("path", sorted((ROOT / "lexicons").glob("*.yaml")), ids=lambda path: path.stem)
def test_our_lexicons_hold_vowelled_words_of_known_dialects(path):
    assert path.stem in all_dialects()
    tables = our_tables((path.stem,))
    words = {entry.vowelled for table in (tables.words, tables.commands) for entry in table.entries.values()}
    assert len(words) > 150
    assert [w for w in words if not WORD.fullmatch(w) or w != unicodedata.normalize("NFC", w)] == []


def test_what_a_build_imports():
    check = (
        "import sys, corpus.text.prepared as p, corpus.text.lexicon; p.text_version();"
        "assert 'numpy' not in sys.modules;"
        "from corpus.text import phonemize; phonemize('قلم'); assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", check], check=True)
