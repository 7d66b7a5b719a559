from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.text import diacritize, from_buckwalter, normalize, strip_marks, to_buckwalter
from corpus.text.letters import WORD, split_marks
from corpus.text.phonemes import spoken_words
from corpus.text.prepare import prepare

ALPHABET = "ءآأؤإئابةتثجحخدذرزسشصضطظعغفقكلمنهوىيگچپڤ"
MARKS = ["", "", "", "\u064e", "\u064f", "\u0650", "\u0652", "\u0651", "\u064e\u0651", "\u064b", "\u064c", "\u064d"]
letters = st.sampled_from(ALPHABET) | st.sampled_from("الوي")
words = st.lists(st.tuples(letters, st.sampled_from(MARKS)).map("".join), min_size=1, max_size=7).map("".join)
common = st.sampled_from(["في", "الله", "هذا", "واحد", "شغل", "الباب", "افتح", "انا", "ok", "لا!", "علي", "و"])
sentences = st.lists(words | common, min_size=1, max_size=7).map(" ".join)
debris = st.sampled_from(
    [*"0123٤٥۶.,:/%$-+[]<>(){} ـٱۥۦ۟ۖﷺﻷکی½é\u200f\ufeff\u0653\u0654\u0655\u0670\u0301", "ضحك", "ال", "ب", "km", " "]
)
anything = st.lists(words | debris | debris | st.characters(), max_size=12).map("".join)
dialects = st.sampled_from(["msa", "iraqi", "egyptian", None])


@settings(max_examples=300)
@given(sentences, dialects)
def test_letters_never_change_and_typed_marks_survive(sentence, dialect):
    vowelled = diacritize(sentence, dialect)
    assert strip_marks(vowelled) == strip_marks(sentence)
    for typed, ours in zip(WORD.findall(sentence), WORD.findall(vowelled), strict=True):
        for theirs, marks in zip(split_marks(typed)[1], split_marks(ours)[1], strict=True):
            assert set(theirs) <= set(marks)
            assert len(marks.replace("\u0651", "")) <= 1


@settings(max_examples=600)
@given(anything, dialects, st.booleans())
def test_normalising_twice_changes_nothing(text, dialect, keep_marks):
    once = normalize(text, dialect, keep_marks=keep_marks)
    assert normalize(once, dialect, keep_marks=keep_marks) == once


@settings(max_examples=400)
@given(anything | sentences, dialects)
def test_the_three_forms_agree_word_for_word(text, dialect):
    row = prepare([text], dialect)[0]
    assert strip_marks(row.diacritized or "") == (row.normalized or "") == normalize(text, dialect)
    assert len(spoken_words(row.diacritized or "")) == len((row.phonemes or "").split())
    assert row.confidence is None or 0 <= row.confidence <= 1


@given(st.lists(words, min_size=1, max_size=4).map(" ".join))
def test_buckwalter_goes_there_and_back(sentence):
    assert from_buckwalter(to_buckwalter(sentence)) == sentence
