from hypothesis import given
from hypothesis import strategies as st

from corpus.transcribe.prompts import match_prompts
from schemas.heard import Heard

PROMPTS = ["سد الباب", "افتح الباب", "شغل الضوة", "طفي الضوة", "وقف", "ارجع ليورا"]


def take(*fitting):
    return Heard(fits=tuple(12.0 if index in fitting else -4.0 for index in range(len(PROMPTS))))


def matched(takes):
    return [index for index, _ in match_prompts(PROMPTS, takes)]


@given(st.lists(st.integers(0, len(PROMPTS) - 1), max_size=12))
def test_clear_takes_are_matched_in_any_order(order):
    assert matched([take(index) for index in order]) == order


def test_the_order_of_a_session_settles_a_take_that_fits_two_prompts():
    session = [take(index) for index in [*range(6)] * 3]
    session[8] = take(2, 5)
    assert matched(session) == [*range(6)] * 3
    assert matched([take(2, 5)]) == [None]


def test_an_aside_gets_no_label():
    assert matched([take(0), take(1), take(), take(2), take(3)]) == [0, 1, None, 2, 3]
