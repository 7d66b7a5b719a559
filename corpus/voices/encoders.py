"""From clips to vectors that lie close together where the voice is the same."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from corpus.audio.samples import Samples
from corpus.pretrained.mel import RATE, at_level
from schemas.listening import GE2E

_LEVEL = 10 ** (-23 / 20)  # GE2E's spectrum is not logarithmic, so it would hear a change of gain as a change of voice
_SHORTEST = RATE // 2


def embed(clips: Sequence[Samples], model: str = GE2E) -> Samples:
    """A unit vector for each 16 kHz clip. `model` is ge2e or the path of an ONNX file, and is loaded once a process."""
    if not len(clips):
        return np.zeros((0, 0), np.float32)
    vectors = load_encoder(model)([at_level(np.resize(clip, max(len(clip), _SHORTEST)), _LEVEL) for clip in clips])
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)


@cache
def load_encoder(model: str) -> Callable[[Sequence[Samples]], Samples]:
    if model == GE2E:
        from corpus.voices.ge2e import Ge2e

        return Ge2e()
    from corpus.voices.onnx_encoder import OnnxEncoder

    return OnnxEncoder(model)
