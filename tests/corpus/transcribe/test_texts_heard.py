import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.transcribe.align.script import sentences_of
from corpus.transcribe.inventions import has_loop, is_invented, without_loops
from corpus.transcribe.likeness import letters_of

LONG = "ذهبنا إلى السوق في الصباح الباكر واشترينا خبزا"
WORDS = st.sampled_from(["شلونك", "اليوم", "زين", "هواية", "باب", "سد"])


@given(st.lists(WORDS, min_size=1, max_size=4, unique=True), st.integers(4, 30))
def test_a_loop_is_cut_to_its_first_round(phrase, rounds):
    assert without_loops(" ".join(["قال", *phrase * rounds])) == " ".join(["قال", *phrase])


@pytest.mark.parametrize("text", ["لا لا لا", "دفع 1000000 دينار", "شوية شوية"])
def test_what_people_repeat_is_no_loop(text):
    assert not has_loop(text)


@pytest.mark.parametrize(
    "text",
    [
        "اشتركوا في القناة",
        "ترجمة نانسي قنقر",
        "شكراً للمشاهدة!",
        "[موسيقى]",
        "♪",
        "المترجم للقناة",
        "Subtitles by Amara.org",
        "",
    ],
)
def test_credits_are_inventions(text):
    assert is_invented(text)


@pytest.mark.parametrize("text", ["شكرا", "أحب الموسيقى", "ترجمة الكتاب صعبة", "قال لهم اشتركوا في القناة"])
def test_speech_that_resembles_credits_is_kept(text):
    assert not is_invented(text)


def test_dialect_spellings_compare_alike():
    assert letters_of("گَال لي: ظَهر") == letters_of("قال لي ضهر") != letters_of("قال لي شهر")


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ([f"شلونك؟ {LONG}. وانت", "هم زين"], ["شلونك؟", f"{LONG}.", "وانت", "هم زين"]),
        (["لا تقلق. أنا هنا."], ["لا تقلق. أنا هنا."]),
        ([f"{LONG} مع د. أحمد ومعه 3.5 كيلو."], [f"{LONG} مع د. أحمد ومعه 3.5 كيلو."]),
        ([f"قال «تعال.» {LONG} ."], ["قال «تعال.»", f"{LONG} ."]),
        (["هدى: شلونك", "", "علي: زين", "هدى: الحمد لله", "علي: وانت"], ["شلونك", "زين", "الحمد لله", "وانت"]),
        (["قال: تعال", "فجاء", "وجلس"], ["قال: تعال", "فجاء", "وجلس"]),
    ],
)
def test_sentences(lines, expected):
    assert sentences_of(lines) == expected


def test_wrapped_lines_are_joined_again():
    sentence = f"{LONG}."
    words = " ".join([sentence] * 6).split()
    assert sentences_of([" ".join(words[i : i + 11]) for i in range(0, len(words), 11)]) == [sentence] * 6


@given(st.lists(st.lists(WORDS | st.sampled_from([".", "نعم.", "لا؟", "«", "،"])).map(" ".join)))
def test_no_word_is_lost_or_changed(lines):
    assert " ".join(sentences_of(lines)).split() == " ".join(lines).split()
