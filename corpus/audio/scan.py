"""One pass over a recording, which leaves a few numbers per 32 ms frame and none of the sound."""

import hashlib
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np
import soxr

from corpus.audio import channels, vad
from corpus.audio.decode import Decoder
from corpus.audio.meter import Meter
from corpus.audio.samples import Samples, Span, fit_length
from schemas.errors import Unusable


@dataclass(frozen=True)
class Scan:
    sample_rate: int
    length: int  # in samples, as decoded
    mix: channels.Mix
    digest: str  # of the decoded sound, so that it is the same under other tags or in another lossless format
    damage: str | None
    speech: Samples  # each frame's chance of being speech
    power: Samples  # each frame's variance
    meter: Meter

    @property
    def frame(self) -> float:
        """A frame's length in this recording's samples."""
        return vad.FRAME_SECONDS * self.sample_rate

    def frames_of(self, span: Span) -> slice:
        """The frames that a span touches: at least one."""
        first = min(int(span[0] / self.frame), len(self.power) - 1)
        return slice(first, max(first + 1, math.ceil(span[1] / self.frame)))


def scan(
    path: str,
    detector: str,
    channel: int | None = None,
    max_hours: float = float("inf"),
    on_block: Callable[[], None] = lambda: None,
) -> Scan:
    def read(mix: channels.Mix | None) -> tuple[Scan, channels.Mix]:
        with Decoder(path) as decoder:
            reading = _Reading(decoder, channel, mix, max_hours, on_block)
            speech, power = _frame_by_frame(reading.mono(), decoder.header.sample_rate, vad.DETECTORS[detector]())
        rate, digest = decoder.header.sample_rate, reading.digest.hexdigest()[:32]
        found = Scan(rate, reading.length, reading.mix, digest, decoder.damage, speech, power, reading.meter)
        return found, reading.best_mix

    # The mix is guessed from the first block. If the whole recording proves the guess wrong, it is read again.
    found, best_mix = read(None)
    return found if found.mix == best_mix else read(best_mix)[0]


class _Reading:
    """A decoder's blocks as mono, with the totals that build up on the way."""

    def __init__(
        self,
        decoder: Decoder,
        channel: int | None,
        mix: channels.Mix | None,
        max_hours: float,
        on_block: Callable[[], None],
    ) -> None:
        rate, count, _ = decoder.header
        if channel is not None and channel >= count:
            raise Unusable("no_such_channel", f"channel {channel + 1} is asked for, but the file has {count}")
        self._decoder, self._on_block, self._max_hours = decoder, on_block, max_hours
        if decoder.surely_lasts(max_hours * 3600):
            raise self._too_long()
        self._mixing = channel is None and count > 1
        self._covariance = np.zeros((count, count))
        self.mix = mix or (() if self._mixing else channels.only(channel or 0, count))
        self.length = 0
        self.digest = hashlib.sha256(str(rate).encode())
        self.meter = Meter(rate)

    @property
    def best_mix(self) -> channels.Mix:
        return channels.best_mix(self._covariance) if self._mixing else self.mix

    def mono(self) -> Iterator[Samples]:
        for block in self._decoder.blocks(0, self._on_block):
            self.length += block.shape[1]
            if self.length > self._max_hours * 3600 * self._decoder.header.sample_rate:
                raise self._too_long()
            if self._mixing:
                self._covariance += channels.covariance(block)
            self.mix = self.mix or self.best_mix
            mono = np.ascontiguousarray(channels.to_mono(block, self.mix))
            self.digest.update(mono.data)
            self.meter.add(mono)
            yield mono
        if not self.length:
            raise Unusable("empty", "the file holds no samples")

    def _too_long(self) -> Unusable:
        advice = "cut the file, or raise limits.max_recording_hours"
        return Unusable("too_long", f"the recording is longer than {self._max_hours:g} hours; {advice}")


def _frame_by_frame(blocks: Iterable[Samples], rate: int, detector: vad.Detector) -> tuple[Samples, Samples]:
    speech, power = [], []
    for frames in _frames(blocks, rate):
        centred = frames - frames.mean(axis=1, keepdims=True)
        power.append(np.einsum("ij,ij->i", centred, centred) / vad.FRAME)
        speech.append(detector(frames - frames.mean()))
    return np.concatenate(speech), np.concatenate(power)


def _frames(blocks: Iterable[Samples], rate: int) -> Iterator[Samples]:
    """Whole frames at the detectors' rate, a block's worth at a time."""
    resampler = None if rate == vad.RATE else soxr.ResampleStream(rate, vad.RATE, 1, quality="MQ")
    blocks = iter(blocks)
    block = next(blocks)
    left_over = np.zeros(0, np.float32)
    for following in chain(blocks, [None]):
        if resampler:
            block = resampler.resample_chunk(block, last=following is None)
        samples = np.concatenate([left_over, block])
        if following is None:
            # Mirrored, since zeros would make a step of any DC offset, and a pause of any sound.
            samples = fit_length(samples, max(len(samples), 1))
            samples = np.pad(samples, (0, -len(samples) % vad.FRAME), mode="symmetric")
        else:
            block = following
        whole = len(samples) - len(samples) % vad.FRAME
        left_over = samples[whole:]
        if whole:
            yield samples[:whole].reshape(-1, vad.FRAME)
