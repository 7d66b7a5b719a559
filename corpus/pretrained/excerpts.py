"""Parts of a recording as the models take them: mono, at 16 kHz."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from corpus.audio import channels
from corpus.audio.decode import Decoder, excerpts
from corpus.audio.samples import Samples, fit_length, resample
from corpus.pretrained.mel import RATE
from schemas.heard import SpanMs


class Sound(NamedTuple):
    """A recording that has been scanned."""

    path: str
    mix: channels.Mix
    length: int

    def excerpts(self, spans: Sequence[SpanMs], on_block: Callable[[], None] = lambda: None) -> Iterator[Samples]:
        """From one pass over the file. Spans come in order of their start."""
        if not spans:
            return
        with Decoder(self.path) as decoder:
            rate = decoder.header.sample_rate
            own = [(start * rate // 1000, min(end * rate // 1000, self.length)) for start, end in spans]
            mono = (channels.to_mono(block, self.mix) for block in decoder.blocks(own[0][0], on_block))
            for (start, end), sound in zip(spans, excerpts(mono, own[0][0], own), strict=True):
                yield fit_length(resample(sound, rate, RATE), (end - start) * RATE // 1000)
