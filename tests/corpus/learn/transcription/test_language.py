import gzip
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.learn.language.arpa import read_arpa, write_arpa
from corpus.learn.language.kneser_ney import estimate
from corpus.learn.language.neural import NeuralLanguageModel
from corpus.learn.language.ngram import END, START, UNKNOWN_WORD, perplexity
from corpus.learn.language.sources import without
from corpus.learn.progress import quiet
from corpus.text.profiles import fold
from schemas.errors import AswatError
from schemas.experiment_transcribers import NeuralLanguage

sentence = st.lists(st.sampled_from("abcd"), max_size=6)
ARPA = """A remark.

\\data\\
ngram 1=4
ngram 2=2

\\1-grams:
-99\t<s>\t-0.5
-1\t</s>
-0.3\tنعم\t-0.2
-2\t<UNK>

\\2-grams:
-0.1\t<s> نعم
-0.4 نعم </s>

\\end\\
"""


def total(model, history):
    return sum(math.exp(model.step(tuple(history), word)[0]) for word in [*model.vocabulary, END, UNKNOWN_WORD])


@pytest.fixture(scope="module")
def prose(data):
    lines = (data / "text/catt-benchmark.txt").read_text("utf-8").splitlines()
    return [fold(line, "plain").split() for line in lines[:400]]


@given(st.lists(sentence, min_size=1, max_size=12), st.integers(1, 4), st.lists(st.sampled_from("abcdez"), max_size=4))
def test_probabilities_sum_to_one_after_any_history(sentences, order, history):
    model = estimate(sentences, order, ["e"])
    assert total(model, [START, *history]) == pytest.approx(1)
    assert total(model, history) == pytest.approx(1)


def test_kneser_ney_by_hand():
    model = estimate([["a", "b"], ["a", "b"], ["b"]], 2)
    # b follows two words, and a and </s> one each. The discounts, 1 + 0.5 + 0.5, go to four words.
    b = (2 - 1) / 4 + 2 / 4 / 4
    assert math.exp(model.logs["b",]) == pytest.approx(b)
    assert math.exp(model.logs["a", "b"]) == pytest.approx((2 - 1) / 2 + 1 / 2 * b)


def test_real_text_survives_arpa_and_context_helps(prose, tmp_path):
    train, held_out = prose[:350], prose[350:]
    model = estimate(train, 3)
    write_arpa(model, tmp_path / "model.arpa")
    again = read_arpa(tmp_path / "model.arpa")
    assert np.concatenate(again.word_logs(held_out)) == pytest.approx(np.concatenate(model.word_logs(held_out)))
    assert [total(again, words[:2]) for words in train[:5]] == pytest.approx([1] * 5, abs=1e-5)
    assert perplexity(model, held_out, model.vocabulary) < perplexity(estimate(train, 1), held_out, model.vocabulary)


def test_another_programs_arpa_backs_off(tmp_path):
    (tmp_path / "lm.arpa.gz").write_bytes(gzip.compress(ARPA.encode()))
    logs = read_arpa(tmp_path / "lm.arpa.gz").sentence_logs(["نعم", "نعم", "لا"])
    assert np.array(logs) / math.log(10) == pytest.approx([-0.1, -0.2 - 0.3, -0.2 - 2, -1])


@pytest.mark.parametrize(
    ("text", "message"),
    [("نعم لا", "no 1-gram"), (ARPA.partition("-0.4")[0], "promises 6"), (ARPA.replace("-0.4 ", "0.4 "), "line 15")],
)
def test_a_broken_arpa_is_named(tmp_path, text, message):
    (tmp_path / "lm.arpa").write_text(text, "utf-8")
    with pytest.raises(AswatError, match=message):
        read_arpa(tmp_path / "lm.arpa")


def test_lines_that_give_a_test_sentence_away_are_dropped():
    long = "ذهب أحمد إلى السوق في الصباح الباكر"
    lines = ["افتح الباب!", "افتح الباب الآن", f"قال: {long.replace('أ', 'ا')} ثم عاد", "ذهب أحمد إلى السوق في الصباح"]
    assert list(without(["اِفتح الباب", long], lines)) == [lines[1], lines[3]]


@pytest.mark.parametrize("kind", ["recurrent", "transformer"])
def test_a_network_learns_what_lies_beyond_a_trigram(kind, tmp_path):
    sentences = [[word, "x", "x", word] for word in "abc"] * 10
    ngram = estimate(sentences, 3)
    network = NeuralLanguageModel(NeuralLanguage(kind=kind, width=32, dropout=0, min_steps=100), ngram.vocabulary, 0)
    network.fit(sentences, sentences[:3], tmp_path, quiet)
    assert perplexity(network, sentences, ngram.vocabulary) < perplexity(ngram, sentences, ngram.vocabulary)
    # Which holds only if no word sees those after it.
    logs = network.word_logs([["a"], *(["a", word, "b"] for word in [*ngram.vocabulary, "unknown"])])
    assert sum(math.exp(row[1]) for row in logs) == pytest.approx(1, abs=1e-5)
