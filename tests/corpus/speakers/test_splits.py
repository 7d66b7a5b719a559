from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.speakers.splits import Speech, assign_splits, split_of
from schemas.register import Assignment

SHARES = {"train": 0.8, "validation": 0.1, "test": 0.1}
clips = st.lists(
    st.builds(
        Speech,
        st.integers(0, 25).map("r{}".format),
        st.none() | st.integers(0, 12).map("s{}".format),
        st.floats(0.1, 60),
    ),
    max_size=40,
)


def assign(speech, previous=None, shares=SHARES, listed=None, seed=0):
    return assign_splits(speech, shares, listed or {}, previous or Assignment(), seed)


def shares_of(assignment, speech):
    seconds = defaultdict(float)
    for clip in speech:
        seconds[split_of(assignment, clip)] += clip.seconds / sum(clip.seconds for clip in speech)
    return dict(seconds)


@given(clips, clips)
def test_nobody_is_in_two_splits_and_nobody_moves(first, more):
    before = assign(first)
    after = assign(first + more, before)
    assert before.speakers.items() <= after.speakers.items()
    assert assign(first + more, after) == after
    for field in ("recording", "speaker")[: 1 + (after.by == "speaker")]:
        splits = defaultdict(set)
        for clip in first + more:
            splits[getattr(clip, field)].add(split_of(after, clip))
        assert all(len(found - {None}) <= 1 for name, found in splits.items() if name)


@given(st.lists(st.floats(0.1, 1000), min_size=3, max_size=30))
def test_with_a_recording_each_nothing_is_held_out_and_no_split_is_empty(seconds):
    speech = [Speech(f"r{n}", f"s{n}", length) for n, length in enumerate(seconds)]
    assert shares_of(assign(speech), speech).keys() == SHARES.keys()


@pytest.mark.parametrize("speakers", [60, 1000])
def test_shares_are_near_the_asked_ones_in_every_dialect_and_gender(speakers):
    rng = np.random.default_rng(0)
    speech = [
        Speech(f"r{n}", f"s{n}", rng.lognormal(4, 0.7), (f"dialect={n % 3}", f"gender={rng.random() < 0.3}"))
        for n in range(speakers)
    ]
    assignment = assign(speech)
    assert shares_of(assignment, speech) == pytest.approx(SHARES, abs=0.01)
    for stratum in {stratum for clip in speech for stratum in clip.strata}:
        within = [clip for clip in speech if stratum in clip.strata]
        assert shares_of(assignment, within) == pytest.approx(SHARES, abs=0.03)
    assert assign(speech, seed=1) != assignment


def test_a_recurring_interviewer_is_held_out_of_the_other_splits():
    speech = [Speech(f"r{n}", who, length) for n in range(20) for who, length in (("host", 20), (f"guest{n}", 100))]
    assignment = assign(speech)
    assert {split_of(assignment, clip) for clip in speech if clip.speaker == "host"} == {"train", None}
    guests = [clip for clip in speech if clip.speaker != "host"]
    assert shares_of(assignment, guests) == pytest.approx(SHARES, abs=0.06)


def test_partners_in_conversation_stay_together_and_lose_nothing():
    speech = [Speech(f"r{n}", f"s{n}{side}", 60) for n in range(10) for side in "ab"]
    assert shares_of(assign(speech), speech) == pytest.approx(SHARES)


def test_too_few_speakers_are_split_by_recording_and_later_go_to_train():
    two = [Speech(f"r{n}", f"s{n % 2}", 1) for n in range(20)]
    early = assign(two)
    assert (early.by, shares_of(early, two)) == ("recording", pytest.approx(SHARES))
    later = assign([*two, Speech("x", "s2", 3), Speech("y", "s3", 3)], early)
    assert later.by == "speaker"
    assert sorted(later.speakers.values()) == ["test", "train", "train", "validation"]
    assert later.speakers["s0"] == later.speakers["s1"] == "train"


def test_unknown_speakers_stay_out_of_the_tests_when_known_ones_can_fill_them():
    speech = [Speech(f"r{n}", f"s{n}" if n < 20 else None, 1) for n in range(30)]
    assignment = assign(speech)
    assert {split_of(assignment, clip) for clip in speech[20:]} == {"train"}
    assert shares_of(assignment, speech) == pytest.approx(SHARES)


def test_listed_speakers_go_where_they_are_listed():
    speech = [Speech(f"r{n}", f"s{n}", 1) for n in range(4)]
    rest = assign(speech, assign(speech), {"train": 1.0}, {"s0": "test"})
    assert [split_of(rest, clip) for clip in speech] == ["test", "train", "train", "train"]
    only = assign(speech, None, {}, {"s0": "test", "s1": "train"})
    assert [split_of(only, clip) for clip in speech] == ["test", "train", None, None]
