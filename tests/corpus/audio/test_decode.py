import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

from corpus.audio.decode import BLOCK_SECONDS, Decoder, excerpts, probe
from corpus.audio.scan import scan
from schemas.errors import Unusable
from tests.support import RATE, digit, hiss


def decoded(path, start=0):
    with Decoder(path) as decoder:
        return np.concatenate(list(decoder.blocks(start)), axis=1)


@pytest.mark.parametrize("name", ["a.wav", "a.flac", "a.mp3", "a.ogg"])
def test_reading_from_the_middle_gives_the_same_samples(tmp_path, name):
    soundfile.write(tmp_path / name, np.column_stack([hiss(40, rate=8000), hiss(40, seed=1, rate=8000)]), 8000)
    whole = decoded(tmp_path / name)
    assert whole.shape[0] == 2
    assert whole.shape[1] == pytest.approx(40 * 8000, abs=1200)
    assert np.array_equal(decoded(tmp_path / name, 150_001), whole[:, 150_001:])
    assert probe(tmp_path / name) == (8000, 2, pytest.approx(40, abs=0.3))


@pytest.mark.parametrize("count", [1, 2, 8, 9])
def test_each_of_many_channels_keeps_its_own_sound(tmp_path, count):
    sound = np.column_stack([hiss(5, seed=channel) for channel in range(count)])
    soundfile.write(tmp_path / "a.caf", sound, RATE, "FLOAT")
    assert np.array_equal(decoded(tmp_path / "a.caf"), sound.T)


def test_sound_after_a_corrupt_stretch_keeps_its_time(tmp_path):
    soundfile.write(path := tmp_path / "a.flac", hiss(20, 0.1), RATE)
    whole, content = decoded(path), bytearray(path.read_bytes())
    content[100_000:100_200] = bytes(200)
    path.write_bytes(content)
    with Decoder(path) as decoder:
        damaged = np.concatenate(list(decoder.blocks()), axis=1)
    assert decoder.damage
    assert damaged.shape == whole.shape
    assert np.array_equal(damaged[:, -10 * RATE :], whole[:, -10 * RATE :])


def test_a_channel_that_wakes_late_is_still_mixed_in(data, tmp_path):
    sound = np.zeros(((BLOCK_SECONDS + 4) * RATE, 2), np.float32)
    sound[:RATE, 0], sound[-RATE:, 1] = digit(data), digit(data, "one")
    soundfile.write(tmp_path / "call.wav", sound, RATE)
    found = scan(str(tmp_path / "call.wav"), "silero")
    assert found.mix == (0.5, 0.5)
    assert found.speech[-31:].max() > 0.9
    assert scan(str(tmp_path / "call.wav"), "silero", channel=0).speech[-31:].max() < 0.1
    with pytest.raises(Unusable, match="channel 3"):
        scan(str(tmp_path / "call.wav"), "silero", channel=2)


@given(st.integers(1, 50), st.lists(st.tuples(st.integers(10, 150), st.integers(1, 50)), max_size=8))
def test_excerpts_are_slices_however_the_blocks_fall(size, starts_and_lengths):
    stream = np.arange(200, dtype=np.float32)
    spans = sorted((start, start + length) for start, length in starts_and_lengths)
    blocks = (stream[first : first + size] for first in range(10, 200, size))
    assert [list(sound) for sound in excerpts(blocks, 10, spans)] == [list(range(*span)) for span in spans]


@pytest.mark.parametrize("name", ["a.wav", "a.flac", "a.mp3", "a.ogg"])
def test_a_recording_past_the_limit_is_refused_before_it_is_decoded(tmp_path, name):
    soundfile.write(tmp_path / name, hiss(60, rate=8000), 8000)
    with pytest.raises(Unusable, match="max_recording_hours"):
        scan(str(tmp_path / name), "silero", max_hours=0.01, on_block=pytest.fail)
