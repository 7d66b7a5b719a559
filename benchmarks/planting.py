"""Faults planted in public speech, for the audit's benchmark and its tests."""

import io
from pathlib import Path

import av
import numpy as np
import soundfile
import soxr

RATE = 16000
# The container, the codec, the sample rate and the bit rate.
CODECS = {
    "mp3": ("mp3", "libmp3lame", 16000, 32000),
    "opus": ("ogg", "libopus", 48000, 16000),
    "m4a": ("ipod", "aac", 44100, 48000),
    "wav": ("wav", "pcm_mulaw", 8000, 64000),
}


def write_copy(source: Path, target: Path, random: np.random.Generator) -> Path:
    """The same take with up to 150 ms off each end, at another level, in the codec that the suffix names."""
    samples = soundfile.read(source, dtype="float32")[0]
    start, end = random.integers(0, 0.15 * RATE, 2)
    samples = samples[start : len(samples) - end] / np.abs(samples).max() * random.uniform(0.15, 0.95)
    container, codec, rate, bits = CODECS[target.suffix[1:]]
    frame = av.AudioFrame.from_ndarray(soxr.resample(samples.astype(np.float32), RATE, rate)[None], "flt", "mono")
    frame.sample_rate = rate
    encoded = io.BytesIO()
    with av.open(encoded, "w", container) as file:
        stream = file.add_stream(codec, rate, layout="mono", bit_rate=bits)
        file.mux([*stream.encode(frame), *stream.encode(None)])
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(encoded.getvalue())
    return target
