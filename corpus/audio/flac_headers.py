"""FFmpeg, which `datasets` decodes with, may fail on a FLAC clip in which the sound looks like a frame's header."""

from numba import njit

from corpus.audio.flac import STREAM_INFO_BYTES, encode_flac
from corpus.audio.samples import Samples

_LEVELS = (None, 3 / 8, 1, 0)  # libFLAC's default, then others that give the same samples in other bytes


def unambiguous_flac(samples: Samples, sample_rate: int) -> bytes:
    for level in _LEVELS:
        content = encode_flac(samples, sample_rate, level)
        frames = -(-len(samples) // int.from_bytes(content[10:12]))
        if _count_headers(content) <= frames:
            break
    return content


@njit(cache=True)
def _count_headers(content: bytes) -> int:
    count, frames = 0, content[STREAM_INFO_BYTES:]
    for at in range(len(frames) - 5):
        if frames[at] == 0xFF and frames[at + 1] >> 1 == 0x7C:
            count += _is_header(frames[at : at + 16])
    return count


@njit(cache=True)
def _is_header(data: bytes) -> bool:
    """Whether these bytes, which begin with the sync code, have no reserved values and the right CRC-8."""
    size, rate, channels = data[2] >> 4, data[2] & 15, data[3] >> 4
    leading_ones = 0  # the frame's number is coded as in UTF-8
    while data[4] << leading_ones & 0x80:
        leading_ones += 1
    if not size or rate == 15 or channels > 10 or data[3] & 1 or leading_ones in (1, 8):
        return False
    crc = 0
    for byte in data[: 5 + max(leading_ones, 1) + (size in (6, 7)) + (size == 7) + (rate >= 12) + (rate >= 13)]:
        crc ^= byte
        for _ in range(8):
            crc = (crc << 1) ^ (0x107 if crc & 0x80 else 0)
    return not crc
