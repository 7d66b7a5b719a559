"""Faults planted in public speech, for the audit's benchmark and its tests."""

import io
from pathlib import Path

import av
import numpy as np
import soundfile
import soxr

from benchmarks.material import RATE, spoken_part, with_noise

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
    with av.open(encoded, "w", container, {"fflags": "+bitexact"}) as file:  # or Ogg draws a serial number
        stream = file.add_stream(codec, rate, layout="mono", bit_rate=bits)
        file.mux([*stream.encode(frame), *stream.encode(None)])
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(encoded.getvalue())
    return target


def narrow_band(samples: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, int]:
    """Telephone sound, saved at 48 kHz."""
    return soxr.resample(soxr.resample(samples, RATE, 8000), 8000, 48000), 48000


def clipped(samples: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, int]:
    """Recorded 12 dB too loud, and then turned down."""
    return 0.7 * np.clip(4 * samples / np.abs(samples).max(), -1, 1), RATE


def cut_off(samples: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, int]:
    """The recorder was started or stopped somewhere in the middle half of the word."""
    start, end = spoken_part(samples)
    at = round(start + random.uniform(0.25, 0.75) * (end - start))
    return samples[at:] if random.random() < 0.5 else samples[:at], RATE


def noisy(samples: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, int]:
    """White noise that is as loud as the word."""
    start, end = spoken_part(samples)
    mixed = with_noise(samples, np.var(samples[start:end]), random.standard_normal(len(samples)), 0, random)
    return 0.9 * mixed / np.abs(mixed).max(), RATE


DAMAGE = {damage.__name__: damage for damage in (narrow_band, clipped, cut_off, noisy)}  # by the flag it should raise
