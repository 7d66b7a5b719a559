"""Clips as 16-bit FLAC."""

import io
import re
from functools import lru_cache

import numpy as np
import soundfile

from corpus.audio.samples import Samples

_LEVELS = (None, 3 / 8, 1, 0)  # libFLAC's default, then others that give the same samples in other bytes
_STREAM_INFO_BYTES = 42
_SYNC = re.compile(rb"\xff[\xf8\xf9]")


def encode_flac(samples: Samples, sample_rate: int) -> bytes:
    """FFmpeg, which `datasets` decodes with, may fail on sound whose bytes look like a frame's header."""
    pcm = np.rint(samples * np.float32(32767)).astype(np.int16)
    for level in _LEVELS:
        buffer = io.BytesIO()
        with soundfile.SoundFile(buffer, "w", sample_rate, 1, "PCM_16", format="FLAC", compression_level=level) as file:
            file.buffer_write(pcm, "int16")
        content = buffer.getvalue()
        if not _has_false_header(content, len(pcm)):
            break
    return content


def stream_info(content: bytes) -> bytes:
    """The rate, the length and a checksum of the samples: it tells clips apart as well as all their bytes do."""
    return content[:_STREAM_INFO_BYTES]


def _has_false_header(content: bytes, samples: int) -> bool:
    frames = -(-samples // int.from_bytes(content[10:12]))
    starts = [match.start() for match in _SYNC.finditer(content, _STREAM_INFO_BYTES)]
    return len(starts) > frames and sum(_is_header(content[at : at + 16].ljust(16)) for at in starts) > frames


def _is_header(data: bytes) -> bool:
    """Whether these bytes have no reserved values, and the right CRC-8."""
    size, rate, channels = data[2] >> 4, data[2] & 15, data[3] >> 4
    leading_ones = 8 - (data[4] ^ 255).bit_length()  # the frame's number is coded as in UTF-8
    if not size or rate == 15 or channels > 10 or data[3] & 1 or leading_ones in (1, 8):
        return False
    return not _crc8(data[: 5 + max(leading_ones, 1) + {6: 1, 7: 2}.get(size, 0) + {12: 1, 13: 2, 14: 2}.get(rate, 0)])


@lru_cache(4096)  # true headers are the same from clip to clip
def _crc8(data: bytes) -> int:
    crc = 0
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = (crc << 1) ^ (0x107 if crc & 0x80 else 0)
    return crc


def decode_flac(content: bytes) -> tuple[Samples, int]:
    """The samples and their rate."""
    with soundfile.SoundFile(io.BytesIO(content)) as file:  # soundfile.read would seek first, and decode a frame twice
        return file.read(dtype="float32"), file.samplerate
