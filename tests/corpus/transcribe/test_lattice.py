from itertools import pairwise, product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from corpus.transcribe.align.anchors import find_anchors
from corpus.transcribe.align.lattice import Options, chances

GAPS = 7
PLACE = st.tuples(st.integers(0, GAPS - 2), st.integers(1, 3), st.floats(-4, 4))


def by_enumeration(sentences, strays):
    weights, total = [np.zeros(len(options.scores)) for options in sentences], 0
    for choice in product(*([None, *range(len(options.scores))] for options in sentences)):
        said = [(number, index) for number, index in enumerate(choice) if index is not None]
        edges = [0, *(edge[i] for n, i in said for edge in sentences[n][:2]), GAPS - 1]
        if all(before <= after for before, after in pairwise(edges)):
            stray = sum(strays[a] + strays[b] for a, b in zip(edges[::2], edges[1::2], strict=True) if a < b)
            weight = np.exp(stray + sum(sentences[n].scores[i] for n, i in said))
            total += weight
            for number, index in said:
                weights[number][index] += weight
    return [weight / total for weight in weights]


@given(st.lists(st.lists(PLACE, max_size=3), min_size=1, max_size=4), st.integers(0, 99))
def test_chances_are_those_of_trying_every_way(places, seed):
    sentences = [
        Options(
            np.array([first for first, *_ in own], int),
            np.array([min(first + length, GAPS - 1) for first, length, _ in own], int),
            np.array([score for *_, score in own]),
        )
        for own in places
    ]
    strays = np.random.default_rng(seed).uniform(-3, 0, GAPS)
    for found, expected in zip(chances(sentences, strays), by_enumeration(sentences, strays), strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-9)


@given(st.text("ابت", max_size=80), st.text("ابت", max_size=80))
def test_anchors_never_go_back(text, heard):
    anchors = find_anchors(text, heard).T
    assert (np.diff(anchors, axis=0) >= 0).all()
    assert all(text[a : a + 6] == heard[b : b + 6] for a, b in anchors[1:-1])


def test_anchors_step_over_speech_that_is_not_in_the_text():
    letters = "".join(np.random.default_rng(0).choice(list("ابتجدرسعفكلمنهوي"), 900))
    in_text, in_heard = find_anchors(letters[:300] + letters[600:], letters)
    assert np.interp([100, 400], in_text, in_heard).tolist() == [100, 700]
