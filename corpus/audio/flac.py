"""Clips as 16-bit FLAC."""

import io

import numpy as np
import soundfile

from corpus.audio.samples import Samples


def encode_flac(samples: Samples, sample_rate: int) -> bytes:
    pcm = np.rint(samples * np.float32(32767)).astype(np.int16)
    buffer = io.BytesIO()
    soundfile.write(buffer, pcm, sample_rate, format="FLAC")
    return buffer.getvalue()


def decode_flac(content: bytes) -> tuple[Samples, int]:
    """The samples and their rate."""
    with soundfile.SoundFile(io.BytesIO(content)) as file:  # soundfile.read would seek first, and decode a frame twice
        return file.read(dtype="float32"), file.samplerate
