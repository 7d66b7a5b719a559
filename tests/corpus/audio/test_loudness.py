import numpy as np
import pyloudnorm
import pytest
import soxr
from hypothesis import given
from hypothesis import strategies as st

from corpus.audio.loudness import loudness_lufs, set_loudness
from tests.support import RATE, digit, hiss, tone


def test_the_standards_calibration_tone():
    assert loudness_lufs(tone(997, 2, 1.0, 48000), 48000) == pytest.approx(-3.01, abs=0.01)


@pytest.mark.parametrize("rate", [8000, 16000, 44100])
def test_agrees_with_pyloudnorm_on_speech_with_pauses(data, rate):
    speech = np.concatenate([digit(data, "six"), np.zeros(2 * RATE, np.float32), digit(data, "nine", 2)])
    speech = soxr.resample(speech, RATE, rate)
    levelled, _ = set_loudness(speech * np.float32(0.001), rate, -23, -1)
    assert pyloudnorm.Meter(rate, "DeMan").integrated_loudness(levelled.astype(float)) == pytest.approx(-23, abs=0.05)


@given(st.integers(1, 20000), st.floats(1e-5, 100), st.floats(-40, -5))
def test_the_target_is_reached_unless_the_ceiling_is_in_the_way(length, amplitude, target):
    levelled, reached = set_loudness(hiss(length / RATE, amplitude), RATE, target, -1)
    peak_db = 20 * np.log10(np.abs(levelled).max())
    assert loudness_lufs(levelled, RATE, target) == pytest.approx(reached, abs=0.01)
    assert peak_db < -0.999
    assert reached == pytest.approx(target) or peak_db == pytest.approx(-1, abs=0.001)


def test_silence_stays_silent_and_doubtful_sound_is_not_amplified():
    assert not set_loudness(np.zeros(RATE, np.float32), RATE, -23, -1)[0].any()
    assert np.array_equal(set_loudness(hiss(), RATE, -23, -1, amplify=False)[0], hiss())
