"""The GE2E speaker encoder (Wan et al., 2018) with the weights that Resemble AI publishes in Resemblyzer.

Only the weights are used. The package needs torch, and a `webrtcvad` that would replace ours and no longer imports.
"""

import logging
import pickle
from collections import OrderedDict
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from corpus.audio.samples import Samples
from corpus.pretrained.files import model_cache
from corpus.pretrained.mel import mel_power
from schemas.errors import AswatError

WEIGHTS_URL = (
    "https://raw.githubusercontent.com/resemble-ai/Resemblyzer/15d828edebe06bc72b9cabc8ef8ca5ab2cb457ce"
    "/resemblyzer/pretrained.pt"
)
_SHA256 = "39373b86598fa3da9fcddee6142382efe09777e8d37dc9c0561f41f0070f134e"
_BANDS, _LAYERS, _UNITS = 40, 3, 256
_WINDOW_FRAMES = 160  # as in training
_BATCH = 64


def weights_file() -> Path:
    """In an installed Resemblyzer, or else downloaded once."""
    if (spec := find_spec("resemblyzer")) and spec.origin:
        return Path(spec.origin).with_name("pretrained.pt")
    import pooch

    pooch.get_logger().setLevel(logging.ERROR)
    try:
        return Path(pooch.retrieve(WEIGHTS_URL, _SHA256, "ge2e.pt", model_cache()))
    except (OSError, ValueError) as error:
        raise AswatError(
            f"the speaker encoder could not be downloaded ({type(error).__name__}). Try again with a network, or"
            " install it with `pip install --no-deps resemblyzer`. Finished work is kept"
        ) from error


class Ge2e:
    def __init__(self) -> None:
        with weights_file().open("rb") as file:
            self._weights = _read_checkpoint(file)

    def __call__(self, clips: Sequence[Samples]) -> Samples:
        """The sum of the unit vectors of each clip's windows."""
        windows = [(owner, window) for owner, clip in enumerate(clips) for window in _windows(clip)]
        windows.sort(key=lambda pair: -len(pair[1]))
        sums = np.zeros((len(clips), _UNITS), np.float32)
        for first in range(0, len(windows), _BATCH):
            owners, batch = zip(*windows[first : first + _BATCH], strict=True)
            np.add.at(sums, list(owners), self._forward(batch))
        return sums

    def _forward(self, windows: Sequence[Samples]) -> Samples:
        lengths = np.array([len(window) for window in windows])
        steps = np.stack([np.pad(window, ((0, lengths.max() - len(window)), (0, 0))) for window in windows], axis=1)
        for layer in range(_LAYERS):
            steps = self._lstm(steps, layer)
        last = steps[lengths - 1, np.arange(len(windows))]
        vectors = np.maximum(last @ self._weights["linear.weight"].T + self._weights["linear.bias"], 0)
        return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)

    def _lstm(self, steps: Samples, layer: int) -> Samples:
        names = ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        from_input, from_hidden, *biases = (self._weights[f"lstm.{name}_l{layer}"] for name in names)
        from_hidden = np.ascontiguousarray(from_hidden.T)
        driven = (steps.reshape(-1, steps.shape[2]) @ from_input.T + sum(biases)).reshape(*steps.shape[:2], -1)
        outputs = np.empty((*steps.shape[:2], _UNITS), np.float32)
        hidden = cell = np.zeros(outputs.shape[1:], np.float32)
        for index, drive in enumerate(driven):
            admit, keep, new, emit = np.split(drive + hidden @ from_hidden, 4, axis=1)
            cell = _sigmoid(keep) * cell + _sigmoid(admit) * np.tanh(new)
            outputs[index] = hidden = _sigmoid(emit) * np.tanh(cell)
        return outputs


def _sigmoid(values: Samples) -> Samples:
    return 0.5 + 0.5 * np.tanh(0.5 * values)


def _windows(clip: Samples) -> list[Samples]:
    """They overlap by about half, and cover the clip from end to end."""
    frames = mel_power(clip, _BANDS)
    spare = max(0, len(frames) - _WINDOW_FRAMES)
    starts = np.linspace(0, spare, 1 + round(2 * spare / _WINDOW_FRAMES)).astype(int)
    return [frames[start : start + _WINDOW_FRAMES] for start in starts]


def _read_checkpoint(file: BinaryIO) -> dict[str, Samples]:
    """Torch's first format: three pickles of header, the checkpoint, the storages' keys, and then the storages."""

    class Reader(pickle.Unpickler):
        def find_class(self, module: str, name: str) -> Any:
            return OrderedDict if name == "OrderedDict" else lambda *arguments: arguments  # nothing named is run

        def persistent_load(self, saved: tuple) -> str:
            return saved[2]

    *_, checkpoint, keys = (Reader(file).load() for _ in range(5))
    storages = {key: np.fromfile(file, "<f4", int(np.fromfile(file, "<i8", 1)[0])) for key in keys}
    return {
        name: storages[key][offset : offset + np.prod(shape)].reshape(shape)
        for name, (key, offset, shape, *_) in checkpoint["model_state"].items()
    }
