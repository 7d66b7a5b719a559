from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.planting import CODECS, write_copy
from corpus.audio.preprocess import preprocess
from corpus.audit.methods.duplicates import SAME_TAKE, agreement, candidates, patches
from corpus.audit.methods.labels import word_shape
from corpus.audit.methods.neighbours import nearest
from corpus.audit.methods.spectra import mel_power
from schemas.processing import Audio
from tests.support import RATE, digit, hiss


@pytest.mark.parametrize("suffix", CODECS)
def test_a_copy_is_found_among_other_takes_of_the_word(data, tmp_path, suffix):
    takes = [digit(data, "five", speaker, take) for speaker in range(1, 31) for take in range(1, 11)]
    source = data / "speech-commands-digits/five/00000001_NO_01.flac"
    takes.append(preprocess(write_copy(source, tmp_path / f"copy.{suffix}", np.random.default_rng(1)), Audio()))
    pairs = candidates([patches(mel_power(take)) for take in takes], list(map(str, range(len(takes)))))
    assert len(pairs) <= 3 * len(takes)
    assert [(one, other) for one, other in pairs if agreement(takes[one], takes[other]) >= SAME_TAKE] == [(0, 300)]


def test_one_speakers_takes_of_one_word_are_not_copies(data):
    takes = [digit(data, "two", 5, take) for take in range(1, 11)]
    assert max(agreement(*pair) for pair in combinations(takes, 2)) < SAME_TAKE


def test_sharing_one_word_of_several_makes_no_copy(data):
    shared = digit(data, "zero")
    one, other = (
        np.concatenate([shared, *(digit(data, "four", 1, take) for take in takes)]) for takes in ((1, 2), (3, 4))
    )
    assert agreement(one, other) < SAME_TAKE


@settings(max_examples=25)
@given(start=st.integers(0, 3000), end=st.integers(13_000, 16_000), gain=st.sampled_from([-1, 0.01, 3]))
def test_trimming_gain_and_polarity_leave_a_take_the_same(data, start, end, gain):
    take = digit(data, "eight")
    assert agreement(take, gain * take[start:end]) > 0.95
    assert agreement(gain * take[start:end], take) > 0.95


@pytest.mark.parametrize("start, end", [(0, 400), (203, 300), (330, 331), (170, 400)])
def test_a_part_of_a_long_recording_is_found_wherever_it_lies(start, end):
    whole = hiss(400)
    assert agreement(whole[start * RATE + 7 : end * RATE], whole) > 0.95


def test_two_long_recordings_that_share_only_their_middle_are_no_copies():
    one, other = hiss(200), hiss(200, seed=1)
    other[70 * RATE : 130 * RATE] = one[70 * RATE : 130 * RATE]
    assert agreement(one, other) < SAME_TAKE


@settings(max_examples=40)
@given(length=st.integers(1, 5000), amplitude=st.sampled_from([0, 1e-5, 0.3]))
def test_silence_and_the_briefest_clips_can_be_described_and_compared(length, amplitude):
    sound = hiss(length, amplitude, rate=1)
    assert len(patches(mel_power(sound)))
    assert np.isfinite(word_shape(mel_power(sound))).all()
    assert 0 <= agreement(sound, hiss(0.5, seed=1)) < SAME_TAKE


@settings(max_examples=10)
@given(count=st.integers(1, 1500), seed=st.integers(0, 99))
def test_a_close_vector_is_found_but_never_within_its_own_group(count, seed):
    random = np.random.default_rng(seed)
    vectors = np.tile(random.standard_normal((count, 64)), (2, 1)) + 0.1 * random.standard_normal((2 * count, 64))
    vectors = (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)
    twins = np.roll(np.arange(2 * count), count)
    assert (nearest(vectors, np.arange(2 * count))[0] == twins).all()
    assert (nearest(vectors, np.arange(2 * count) % count)[0] != twins).all()
