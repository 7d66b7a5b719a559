import pickle

import openpyxl
import pytest

from corpus.text import diacritize, phonemize, read_lexicon
from corpus.text.prepare import prepare
from schemas.errors import AswatError

CLEAN = "word\tvowelled\nباب\tبَابْ\nقلم\tقِلِم\n"


@pytest.fixture
def lexicon(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "lexicon.tsv").write_bytes(text.encode(encoding))
        return read_lexicon(tmp_path / "lexicon.tsv")

    return read


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN.replace("\n", "\r\n"), "utf-8-sig"),
        (CLEAN, "utf-16"),
        (CLEAN.replace("\t", ";"), "cp1256"),
        ('My words,\n\n"Word","Vowelled"\n" باب ","بَابْ"\n,\nقلم,قِلِم', "utf-8"),
        ("التشكيل\tالكلمة\tملاحظة\nقِلِم\tقلم\tنعم, كذا\nبَابْ\tباب\t\n", "utf-8"),
        ("# mine\nقلم\tقِلِم\nباب\tبَابْ\nقلم\tقِلِم\n", "utf-8"),
        ("قِلِم\nبَابْ\n", "utf-8"),
        ("قِلِم,,قلم\nبَابْ,,باب\n", "utf-8"),
        ("قلم قِلِم\nباب   بَابْ\n", "utf-8"),
    ],
)
def test_files_as_people_save_them(lexicon, text, encoding):
    assert lexicon(text, encoding) == lexicon(CLEAN) != lexicon("قِلِم")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("قلم\tقَلَم\nباب\tبَيْت\n", "line 2: .* other letters"),
        ("قلم\tقَلَم\n\nقلم\tقِلِم\n", "line 3: .* line 1"),
        ("word\tvowelled\nقلم\tقلم\n", "line 2: .* no vowels"),
        ("قلم\tqalam\n", "line 1: .* not Arabic"),
        ("word\tvowelled\tdialect\nقلم\tقَلَم\tklingon\n", "line 2: 'klingon'"),
        ("PK\x03\x04\0\0", "not a text file"),
    ],
)
def test_mistakes_are_named(lexicon, text, message):
    with pytest.raises(AswatError, match=message):
        lexicon(text)


def test_a_workbook(lexicon, tmp_path):
    book = openpyxl.Workbook()
    for line in CLEAN.splitlines():
        book.active.append(line.split("\t"))
    book.save(tmp_path / "words.xlsx")
    assert read_lexicon(tmp_path / "words.xlsx") == lexicon(CLEAN)


def test_order_of_trust(lexicon):
    mine = lexicon("سَدّ\nقِلِم\n")
    assert diacritize("سد", "iraqi") == "سِدّ"
    assert diacritize("سد بالقلم", "iraqi", mine) == "سَدّ بِالْقِلِم"
    assert diacritize("سُد", "iraqi", mine).startswith("سُد")
    assert prepare(["قلم"], "iraqi", pickle.loads(pickle.dumps(mine)))[0].confidence == 1


def test_standard_words_still_get_their_endings(lexicon):
    assert diacritize("كتبت بالقلم", "msa", lexicon("قِلِم")).endswith("بِالْقِلِمِ")


def test_a_hamza_in_the_lexicon_gives_its_vowel_and_changes_no_letter(lexicon):
    assert diacritize("اكل أكل", "iraqi", lexicon("اكل\tأُكُل")) == "اُكُل أُكُل"


def test_phrases_dialects_and_phonemes(lexicon):
    mine = lexicon(
        "vowelled,dialect,phonemes\nعَلَم,,\nعِلْم الْفَلَك,,\nعَلِم,بغداد,\nباص,,pɑːs\nWeekend,,w i k ɛ n d\n",
    )
    assert diacritize("علم علم الفلك", None, mine) == "عَلَم عِلْم الْفَلَك"
    assert [diacritize("علم", dialect, mine) for dialect in ("baghdadi", "mosuli")] == ["عَلِم", "عَلَم"]
    assert phonemize("باص weekend", "iraqi", mine) == "pɑːs wikɛnd"
