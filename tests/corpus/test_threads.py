import time
from itertools import count, islice

import pytest

from corpus.threads import map_ahead


def test_results_keep_their_order_when_later_ones_finish_first():
    assert list(map_ahead(lambda n: time.sleep(0.01 * (5 - n)) or n, range(5), 3)) == [0, 1, 2, 3, 4]


def test_only_a_few_items_are_taken_ahead():
    items = count()
    assert list(islice(map_ahead(str, items, 2), 3)) == ["0", "1", "2"]
    assert next(items) == 5


def test_an_error_comes_in_its_turn():
    results = map_ahead(lambda n: 6 // n, [3, 0, 1], 2)
    assert next(results) == 2
    with pytest.raises(ZeroDivisionError):
        next(results)
