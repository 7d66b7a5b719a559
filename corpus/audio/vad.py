"""Voice activity detectors. Each is fed one recording's frames in order, and gives each a chance of being speech."""

from collections.abc import Callable

import numpy as np

from corpus.audio import silero
from corpus.audio.samples import Samples, peak

RATE = 16000
FRAME = 512
FRAME_SECONDS = FRAME / RATE

Detector = Callable[[Samples], Samples]  # (frames, FRAME) to (frames,)


class Silero:
    def __init__(self) -> None:
        self._state = np.zeros((2, 128), np.float32)
        self._context = np.zeros(silero.CONTEXT, np.float32)

    def __call__(self, frames: Samples) -> Samples:
        frames = _at_usual_level(frames)
        contexts = np.vstack([self._context, frames[:-1, -silero.CONTEXT :]])
        self._context = frames[-1, -silero.CONTEXT :]
        return silero.speech_chances(np.hstack([contexts, frames]), self._state)


class WebRtc:
    JUDGED = 480  # it takes 30 ms, of our 32

    def __init__(self) -> None:
        import webrtcvad

        self._vad = webrtcvad.Vad(3)

    def __call__(self, frames: Samples) -> Samples:
        pcm = (_at_usual_level(frames)[:, : self.JUDGED] * 32767).astype(np.int16)
        return np.array([self._vad.is_speech(frame.tobytes(), RATE) for frame in pcm], np.float32)


class AllSpeech:
    def __call__(self, frames: Samples) -> Samples:
        return np.ones(len(frames), np.float32)


def _at_usual_level(frames: Samples) -> Samples:
    """Both detectors miss quiet speech. The gain is bounded so that a long pause does not become a roar."""
    return frames * np.float32(0.5 / max(peak(frames), 0.005))


DETECTORS: dict[str, Callable[[], Detector]] = {"silero": Silero, "webrtc": WebRtc, "none": AllSpeech}
