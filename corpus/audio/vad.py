"""Voice activity detectors. Each is fed one recording's frames in order, and gives each a chance of being speech."""

from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from corpus.audio.samples import Samples, peak

RATE = 16000
FRAME = 512
FRAME_SECONDS = FRAME / RATE

Detector = Callable[[Samples], Samples]  # (frames, FRAME) to (frames,)


@cache
def _silero_session() -> Any:
    import onnxruntime

    # Importing silero_vad would load torch, so only its folder is looked up.
    spec = find_spec("silero_vad")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("silero_vad")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    model = Path(spec.origin).parent / "data" / "silero_vad_16k_sequence.onnx"
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


class Silero:
    CONTEXT = 64  # samples of the frame before

    def __init__(self) -> None:
        self._hidden = self._cell = np.zeros((1, 1, 128), np.float32)
        self._context = np.zeros(self.CONTEXT, np.float32)

    def __call__(self, frames: Samples) -> Samples:
        frames = _at_usual_level(frames)
        contexts = np.vstack([self._context, frames[:-1, -self.CONTEXT :]])
        self._context = frames[-1, -self.CONTEXT :]
        inputs = {"input": np.hstack([contexts, frames]), "h": self._hidden, "c": self._cell}
        chances, self._hidden, self._cell = _silero_session().run(None, inputs)
        return chances


class WebRtc:
    JUDGED = 480  # it takes 30 ms, of our 32

    def __init__(self) -> None:
        import webrtcvad

        self._vad = webrtcvad.Vad(3)

    def __call__(self, frames: Samples) -> Samples:
        pcm = (_at_usual_level(frames)[:, : self.JUDGED] * 32767).astype(np.int16)
        return np.array([self._vad.is_speech(frame.tobytes(), RATE) for frame in pcm], np.float32)


def _at_usual_level(frames: Samples) -> Samples:
    """Both detectors miss quiet speech. The gain is bounded so that a long pause does not become a roar."""
    return frames * np.float32(0.5 / max(peak(frames), 0.005))


DETECTORS: dict[str, Callable[[], Detector]] = {"silero": Silero, "webrtc": WebRtc}
