from itertools import pairwise

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.audio.scan import scan
from corpus.voices.cells import embed_cells
from corpus.voices.clusters import find_voices
from corpus.voices.turns import cut_at_turns, find_turns, voice_in
from schemas.heard import Turn
from schemas.listening import Voices
from tests.support import RATE, hiss
from tests.talks import turn, write_talk


def cells_of(path):
    return embed_cells(str(path), scan(str(path), "silero"), "ge2e")


@pytest.mark.parametrize("cast", [(1,), (1, 9), (5, 9, 13), (1, 5, 9, 13)])
def test_speakers_are_counted_and_followed(data, tmp_path, cast):
    times = write_talk(tmp_path / "talk.wav", [turn(speaker, take) for take in (1, 2, 3) for speaker in cast])
    turns = find_turns(cells_of(tmp_path / "talk.wav"), Voices())
    voices = [voice_in((round(start * 1000), round(end * 1000)), turns) for start, end in times]
    assert voices == [*range(1, len(cast) + 1)] * 3


def test_noise_has_no_turns(tmp_path):
    soundfile.write(tmp_path / "hiss.wav", hiss(4), RATE)
    assert find_turns(cells_of(tmp_path / "hiss.wav"), Voices()) == []


def phrases_of(voices, each, seed):
    rng = np.random.default_rng(seed)
    centres = np.repeat(rng.standard_normal((voices, 64)), each, axis=0)
    return (centres + 0.4 * rng.standard_normal(centres.shape)).astype(np.float32) / 8, np.full(voices * each, 2.0)


@settings(max_examples=25)
@given(st.integers(1, 4), st.sampled_from([4, 10, 600]), st.sampled_from([None, 0.16]), st.integers(0, 99))
def test_the_count_does_not_grow_with_the_recording(voices, each, scatter, seed):
    assert len(find_voices(*phrases_of(voices, each, seed), scatter, 1, 8)) == voices


@pytest.mark.parametrize(("fewest", "most", "expected"), [(1, 2, 2), (5, 8, 5)])
def test_the_recipe_bounds_the_count(fewest, most, expected):
    assert len(find_voices(*phrases_of(3, 8, 0), 0.16, fewest, most)) == expected


@given(
    st.lists(st.integers(0, 20_000), min_size=2, unique=True).map(sorted), st.integers(0, 9000), st.integers(1, 9000)
)
def test_cutting_at_turns_loses_no_sound(borders, start, length):
    turns = [Turn(*span, number % 2 + 1) for number, span in enumerate(pairwise(borders))]
    parts = cut_at_turns((start, start + length), turns)
    assert (parts[0][0], parts[-1][1]) == (start, start + length)
    assert all(before[1] == after[0] for before, after in pairwise(parts))
    assert len(parts) == 1 or all(end - first >= 300 for first, end in parts)


def test_a_clip_of_two_voices_is_nobody_s():
    turns = [Turn(0, 5000, 1), Turn(5200, 9000, 2)]
    assert [voice_in(span, turns) for span in [(0, 5500), (3000, 8000), (9500, 9900)]] == [1, None, None]
