"""A clip as it was recorded, read again from its source."""

import os
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from corpus.audio import channels
from corpus.audio.decode import Decoder
from corpus.audio.flac import encode_flac
from corpus.audio.samples import Samples, peak, resample
from corpus.files import sha256_of
from corpus.pretrained.mel import RATE
from corpus.release.provenance import Origin
from schemas.errors import Unusable


class Original(NamedTuple):
    flac: bytes
    start: float  # where the published clip begins in it, in seconds


def original(origin: Origin, seconds: float, context: float) -> Original:
    """The first `seconds` of a clip, with `context` either side. Raises Unusable if its source is gone or changed."""
    path = Path(os.fsdecode(origin.path))
    try:
        if _recording_id(path, path.stat().st_ctime_ns) != origin.recording_id:
            raise Unusable("changed", "its source file has changed since the build")
    except OSError as error:
        raise Unusable("unreadable", f"its source file can't be read: {error.strerror}") from error
    start = max(origin.start - context, 0)
    with Decoder(path) as decoder:
        rate = decoder.header.sample_rate
        wanted, blocks = round((origin.start - start + seconds + context) * rate), []
        for block in decoder.blocks(round(start * rate)):
            blocks.append(block[:, :wanted])
            if (wanted := wanted - block.shape[1]) <= 0:
                break
    sound = np.concatenate(blocks, axis=1)
    if origin.channel is None:
        mono = channels.to_mono(sound, channels.best_mix(channels.covariance(sound)))
    else:
        mono = sound[origin.channel]
    return Original(as_flac(resample(np.ascontiguousarray(mono), rate, RATE)), origin.start - start)


def as_flac(samples: Samples) -> bytes:
    return encode_flac(samples / np.float32(max(peak(samples), 1)), RATE)


@lru_cache(64)
def _recording_id(path: Path, changed_ns: int) -> str:
    return sha256_of(path)[:16]
