"""Reading a recording in blocks. Files are known by their content, and no length in a header is trusted."""

import io
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
import soundfile

from corpus.audio.samples import Samples, Span
from corpus.audio.wav import stated_length
from schemas.errors import Unusable

if TYPE_CHECKING:
    from corpus.audio.container import Container

BLOCK_SECONDS = 16
_RATES = range(4000, 384001)
_LOUDEST = 2.0**31  # no format's full scale is higher, and much larger values overflow when squared


class Probe(NamedTuple):
    sample_rate: int
    channels: int
    seconds: float  # as the header has it: good for an estimate, never for a cut


class Decoder:
    """An open recording, to be read once.

    Healthy WAV and FLAC go through libsndfile, which opens quickly and seeks to the sample. It believes headers,
    so FFmpeg takes over wherever it fails or stops short, and reads all other formats.
    """

    def __init__(self, path: str | Path) -> None:
        self._path = path
        self.damage: str | None = None  # what was wrong, known once the blocks have been read
        self._quick: soundfile.SoundFile | None = None
        self._container: Container | None = None
        with ExitStack() as stack:
            self._opened = stack
            self._open()
            self._opened = stack.pop_all()

    def _open(self) -> None:
        self._file = self._opened.enter_context(io.FileIO(self._path))
        self._size = os.fstat(self._file.fileno()).st_size
        if not self._size:
            raise Unusable("empty", "the file is empty")
        self._is_flac = os.pread(self._file.fileno(), 4, 0) == b"fLaC"
        self._wav_length = None if self._is_flac else stated_length(self._file.fileno(), self._size)
        if self._wav_length == "overstated":
            self.damage = "the file is shorter than its header says, and may be cut off"
        if self._is_flac or self._wav_length in ("right", "overstated"):
            with suppress(soundfile.LibsndfileError):
                # libsndfile closes the descriptor when it fails, so it gets one of its own.
                quick = self._opened.enter_context(soundfile.SoundFile(os.dup(self._file.fileno())))
                if quick.seekable() and "MPEG" not in quick.subtype and quick.frames < 2**36:
                    self._quick = quick
        if self._quick:
            self.header = Probe(quick.samplerate, quick.channels, quick.frames / quick.samplerate)
        else:
            container = self._open_container()
            self.header = Probe(container.sample_rate, container.channels, container.seconds)
        if self.header.sample_rate not in _RATES:
            raise Unusable("unreadable", f"a sample rate of {self.header.sample_rate} Hz can't be speech")

    def _open_container(self) -> "Container":
        from corpus.audio.container import Container

        if self._container is None:
            container = Container(self._path, ignore_length=self._wav_length == "unknown")
            self._container = self._opened.enter_context(closing(container))
        return self._container

    def surely_lasts(self, seconds: float) -> bool:
        """Whether the header says so and there is sound that far in; which takes a seek, not a decoding of it all."""
        if self.header.seconds <= seconds:
            return False
        from corpus.audio.container import Container

        with closing(Container(self._path)) as container:
            return container.has_sound_after(seconds)

    def blocks(self, start: int = 0, on_block: Callable[[], None] = lambda: None) -> Iterator[Samples]:
        """Arrays of (channels, samples) from sample `start` on, each about BLOCK_SECONDS long.

        `on_block` is called for every block that is decoded, also for those on the way to `start`.
        """
        for block in self._blocks(start, BLOCK_SECONDS * self.header.sample_rate, on_block):
            if not (block.min() >= -_LOUDEST and block.max() <= _LOUDEST):  # NaN fails both
                self.damage = "samples that are not numbers were replaced by silence"
                block = np.where(np.abs(block) <= _LOUDEST, block, np.float32(0))
            yield block

    def _blocks(self, position: int, size: int, on_block: Callable[[], None]) -> Iterator[Samples]:
        if self._quick:
            with suppress(soundfile.LibsndfileError):
                if position:
                    self._quick.seek(position)
                while position < self._quick.frames:
                    block = self._quick.read(min(size, self._quick.frames - position), "float32", always_2d=True)
                    if not len(block):
                        break
                    on_block()
                    position += len(block)
                    yield block.T
                if not self._is_flac or (position == self._quick.frames and self._file.tell() == self._size):
                    return
        container = self._open_container()
        decoded = 0
        for block in _regroup(container.pieces(), size):
            on_block()
            wanted = block[:, max(0, position - decoded) :]
            decoded += block.shape[1]
            if wanted.size:
                yield wanted
        if self._quick and decoded < self._quick.frames:
            self.damage = "the file is shorter than its header says, and may be cut off"
        self.damage = container.damage or self.damage

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._opened.close()


def _regroup(pieces: Iterable[Samples], size: int) -> Iterator[Samples]:
    """Blocks of `size` samples, whatever the codec's frame length."""
    held: list[Samples] = []
    count = 0
    for piece in pieces:
        held.append(piece)
        count += piece.shape[1]
        if count >= size:
            joined = np.concatenate(held, axis=1)
            yield joined[:, :size]
            held, count = [joined[:, size:]], count - size
    if count:
        yield np.concatenate(held, axis=1)


def probe(path: str | Path) -> Probe:
    with Decoder(path) as decoder:
        return decoder.header


def excerpts(blocks: Iterable[Samples], position: int, spans: Iterable[Span]) -> Iterator[Samples]:
    """Each span of a mono stream that begins at `position`. Spans come in order of their start, and may overlap."""
    blocks = iter(blocks)
    held: list[Samples] = []
    end_held = position
    for start, end in spans:
        while end_held < end:
            block = next(blocks, None)
            if block is None:
                raise Unusable("changed", "the file changed while it was being read")
            end_held += len(block)
            held = [*held, block] if end_held > start else []
        joined = held[0] if len(held) == 1 else np.concatenate(held)
        held = [joined[len(joined) - (end_held - start) :]]
        yield held[0][: end - start]
