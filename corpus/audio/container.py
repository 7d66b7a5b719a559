"""Decoding through the FFmpeg libraries that PyAV bundles: every format but healthy WAV and FLAC."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from pathlib import Path

import av
import numpy as np

from corpus.audio.samples import Samples
from schemas.errors import Unusable

# Playlists and scripts are left out: FFmpeg would follow them to other files and to the network.
_FORMATS = "wav,w64,aiff,au,caf,flac,wv,ape,mp3,ogg,aac,ac3,amr,asf,mov,matroska,avi,flv,mpeg,mpegts,nistsphere,voc"
_JOINED_SAMPLES = 2**15
_JITTER_SECONDS = 0.1  # most containers' timestamps are rounded, or estimated
_LONGEST_GAP_SECONDS = 60  # a corrupt timestamp may say anything


class Container:
    def __init__(self, path: str | Path, ignore_length: bool = False) -> None:
        options = {"format_whitelist": _FORMATS, "protocol_whitelist": "file"}
        if ignore_length:
            options["ignore_length"] = "1"
        try:
            self._file = av.open(f"file:{path}", container_options=options)
        except av.FFmpegError as error:
            raise Unusable("unreadable", f"not a sound file that can be decoded ({error.strerror})") from error
        self.damage: str | None = None
        self._after_error = False
        self._frames = self._decode()
        # Headers misstate the rate and channels of HE-AAC and others; a decoded frame does not.
        first = next(self._frames, None)
        if first is None:
            has_track = bool(self._file.streams.audio)
            self.close()
            if has_track:
                raise Unusable("unreadable" if self.damage else "empty", "the file holds no sound that can be decoded")
            raise Unusable("no_audio", "the file has no sound track")
        self._first = first
        self.sample_rate: int = first.sample_rate
        self.channels: int = first.layout.nb_channels
        self.seconds = (self._file.duration or 0) / av.time_base

    def pieces(self) -> Iterator[Samples]:
        """The whole sound as short arrays of (channels, samples), in the first frame's rate and channels."""
        # Files that were joined end to end may change their format part-way.
        for _, frames in groupby(self._with_gaps_filled(), _form):
            converter = av.AudioResampler("fltp", self._first.layout, self.sample_rate)
            for frame in _joined(frames):
                for converted in converter.resample(frame):
                    yield np.asarray(converted.to_ndarray(), np.float32)

    def _with_gaps_filled(self) -> Iterator[av.AudioFrame]:
        due = self._first.time or 0.0
        exact = self._file.format.name == "flac"  # whose parser passes over corrupt frames without a word
        for frame in chain([self._first], self._frames):
            time = due if frame.time is None else frame.time
            gap, due = time - due, time + frame.samples / frame.sample_rate
            if (0.001 if exact or self._after_error else _JITTER_SECONDS) < gap < _LONGEST_GAP_SECONDS:
                # Silence of the same length keeps later annotations in their place.
                self.damage = "a corrupt or missing stretch was replaced by silence"
                zeros = np.zeros((self.channels, round(gap * self.sample_rate)), np.float32)
                silence = av.AudioFrame.from_ndarray(zeros, "fltp", self._first.layout)
                silence.sample_rate = self.sample_rate
                yield silence
            self._after_error = False
            yield frame

    def _decode(self) -> Iterator[av.AudioFrame]:
        if not self._file.streams.audio or self._file.streams.audio[0].codec_context is None:
            return
        try:
            for packet in self._file.demux(self._file.streams.audio[0]):
                try:
                    yield from packet.decode()
                except av.FFmpegError:
                    self.damage, self._after_error = "a corrupt or cut-off stretch could not be decoded", True
        except av.FFmpegError as error:
            self.damage = f"only the part before a corrupt stretch could be read ({error.strerror})"

    def has_sound_after(self, seconds: float) -> bool:
        """This moves the place of reading."""
        try:
            self._file.seek(int(seconds * av.time_base), backward=False)
        except av.FFmpegError:
            return False
        frame = next(self._decode(), None)
        return frame is not None and frame.time is not None and frame.time >= seconds

    def close(self) -> None:
        self._file.close()


def _form(frame: av.AudioFrame) -> tuple[str, str, int]:
    return frame.format.name, frame.layout.name, frame.sample_rate


def _joined(frames: Iterable[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    """A codec's frames are so short that converting each alone would take nearly as long as decoding it."""
    queue = av.AudioFifo()
    for frame in frames:
        frame.pts = None  # or the queue would refuse a gap
        queue.write(frame)
        if queue.samples >= _JOINED_SAMPLES and (joined := queue.read()):
            yield joined
    if rest := queue.read():
        yield rest
