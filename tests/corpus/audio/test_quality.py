import numpy as np
import pytest
import soundfile
import soxr
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.material import spoken_part
from corpus.audio.cuts import find_cuts
from corpus.audio.meter import Meter
from corpus.audio.scan import scan
from schemas.cuts import Target
from schemas.processing import Audio
from tests.support import RATE, digit, hiss, tone


def metered(*blocks, rate=RATE):
    meter = Meter(rate)
    for block in blocks:
        meter.add(block.astype(np.float32))
    return meter


def measures(samples, folder):
    soundfile.write(folder / "clip.wav", samples, RATE)
    found = scan(str(folder / "clip.wav"), "silero", None, 1, lambda: None)
    return find_cuts(found, (Target(None, "never", True),), Audio())[0].cuts[0].measures


@pytest.mark.parametrize(("recorded", "saved"), [(8000, 48000), (8000, 16000), (11025, 44100), (16000, 48000)])
def test_the_bandwidth_is_that_of_the_recording_not_of_the_file(data, recorded, saved):
    speech = soxr.resample(soxr.resample(digit(data) + hiss(1, 0.002), RATE, recorded), recorded, saved)
    speech = np.round(speech * 32767) / 32767
    assert metered(speech, rate=saved).bandwidth_hz((0, len(speech))) == pytest.approx(recorded / 2, abs=400)


def test_each_part_of_a_recording_has_its_own_measures():
    narrow = soxr.resample(soxr.resample(hiss(2, 0.05), RATE, 8000), 8000, RATE)
    meter = metered(narrow, hiss(2, 0.05), np.clip(tone(200, 2, 2), -1, 1))
    first, second, third = ((start * RATE, (start + 2) * RATE) for start in (0, 2, 4))
    assert meter.bandwidth_hz(first) < 4400
    assert meter.bandwidth_hz(second) == RATE / 2
    assert [meter.clipped_share(span) > 0 for span in (first, second, third)] == [False, False, True]


@settings(max_examples=25)
@given(drive=st.floats(1.5, 8), ceiling=st.floats(0.15, 1))
def test_clipping_is_counted_even_if_the_file_was_turned_down(data, drive, ceiling):
    speech = digit(data, "one")
    loud = drive * speech / np.abs(speech).max()
    share = metered(ceiling * np.clip(loud, -1, 1)).clipped_share((0, len(loud)))
    assert 0.3 * (np.abs(loud) >= 1).mean() <= share <= (np.abs(loud) >= 0.999).mean() + 1e-4


def test_loud_speech_is_not_clipped(data):
    for speaker in range(1, 11):
        speech = digit(data, "four", speaker)
        assert metered(speech / np.abs(speech).max()).clipped_share((0, len(speech))) < 0.001


@given(length=st.integers(1, 20_000), amplitude=st.sampled_from([0, 1e-6, 0.3, 50]), rate=st.integers(4000, 96000))
def test_any_sound_has_measures_within_their_bounds(length, amplitude, rate):
    meter = metered(hiss(length, amplitude, rate=1), rate=rate)
    assert 0 <= meter.clipped_share((0, length)) <= 1
    assert 2000 <= meter.bandwidth_hz((0, length)) <= rate / 2


def test_a_cut_shows_at_the_edge_where_it_is(data, tmp_path):
    speech = digit(data, "one")
    loudest = int(np.abs(speech).argmax())
    whole, late, early = (measures(part, tmp_path) for part in (speech, speech[loudest:], speech[:loudest]))
    assert max(whole.start_db, whole.end_db, late.end_db, early.start_db) < -15
    assert min(late.start_db, early.end_db) > -6


def test_the_speech_is_where_the_word_is(data, tmp_path):
    padded = np.pad(digit(data, "seven"), 2 * RATE) + hiss(5, 0.0005)
    ((start, end),) = measures(padded, tmp_path).speech
    assert (start, end) == pytest.approx(spoken_part(padded), abs=0.2 * RATE)
