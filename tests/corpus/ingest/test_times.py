import pytest

from corpus.ingest.times import milliseconds


@pytest.mark.parametrize(
    "text",
    ["1203.75", "1203,750", "١٢٠٣٫٧٥", "1,203.75", "1.203,75", "1 203,75", "1.20375E+03", "20:03.75", "0:20:03,750",
     "1203.75 s", "1,203,750 ms", "１２０３.７５"],
)  # fmt: skip
def test_one_time_in_many_spellings(text):
    assert milliseconds(text) == 1_203_750


@pytest.mark.parametrize("text", ["", "NaN", "inf", "-1", "#REF!", "about 3", "1 2", "2024-03-01", "1e99"])
def test_what_is_not_a_time(text):
    assert milliseconds(text) is None
