"""Clips as 16-bit FLAC."""

import io

import numpy as np
import soundfile

from corpus.audio.samples import Samples

STREAM_INFO_BYTES = 42


def encode_flac(samples: Samples, sample_rate: int, level: float | None = None) -> bytes:
    """`level` is the effort, from 0 to 1."""
    pcm, buffer = np.rint(samples * np.float32(32767)).astype(np.int16), io.BytesIO()
    with soundfile.SoundFile(buffer, "w", sample_rate, 1, "PCM_16", format="FLAC", compression_level=level) as file:
        file.buffer_write(pcm, "int16")
    return buffer.getvalue()


def stream_info(content: bytes) -> bytes:
    """The rate, the length and a checksum of the samples: it tells clips apart as well as all their bytes do."""
    return content[:STREAM_INFO_BYTES]


def decode_flac(content: bytes) -> tuple[Samples, int]:
    """The samples and their rate."""
    with soundfile.SoundFile(io.BytesIO(content)) as file:  # soundfile.read would seek first, and decode a frame twice
        return file.read(dtype="float32"), file.samplerate
