import io

import av
import numpy as np
import soundfile

from corpus.audio.flac import decode_flac, encode_flac, stream_info
from corpus.audio.flac_headers import unambiguous_flac

RATE = 16000


def plainly_encoded(pcm):
    soundfile.write(buffer := io.BytesIO(), pcm, RATE, format="FLAC")
    return buffer.getvalue()


def test_the_stream_info_changes_with_the_last_bit_of_one_sample():
    sound = np.random.default_rng(0).integers(-3000, 3000, RATE) / np.float32(32767)
    other = sound.copy()
    other[9000] += 1 / 32767
    assert stream_info(encode_flac(sound, RATE)) == stream_info(encode_flac(sound.copy(), RATE))
    assert stream_info(encode_flac(sound, RATE))[-16:] != stream_info(encode_flac(other, RATE))[-16:]


def test_sound_whose_bytes_look_like_a_frame_header_is_encoded_another_way():
    """In loud noise, about one second in some thousands has such bytes."""
    rng, changed = np.random.default_rng(0), 0
    for _ in range(300):
        pcm = rng.normal(0, 3000, 20 * RATE).astype(np.int16)
        content = unambiguous_flac(pcm / np.float32(32767), RATE)
        if content != plainly_encoded(pcm):
            changed += 1
            assert np.array_equal(decode_flac(content)[0] * 32768, pcm)
            with av.open(io.BytesIO(content)) as file:
                assert np.array_equal(np.hstack([frame.to_ndarray()[0] for frame in file.decode(audio=0)]), pcm)
    assert 0 < changed < 15
