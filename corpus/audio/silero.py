"""Silero's voice activity network, from the weights that its makers ship for other runtimes.

Their ONNX graph convolves each frame alone, in products too small to be quick. Here each product is over all frames,
which gives the same chances in a fraction of the time.
"""

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numba import njit
from safetensors.numpy import load_file

from corpus.audio.samples import Samples

CONTEXT = 64  # samples of the frame before, which precede each frame of 512
_STFT_SIZE, _STFT_HOP = 256, 128
_STRIDES = (1, 2, 2, 1)


class _Layer(NamedTuple):
    kernel: Samples  # (3, inputs, outputs)
    bias: Samples
    stride: int


class _Weights(NamedTuple):
    window: Samples
    encoder: list[_Layer]
    to_gates: Samples
    gate_bias: Samples
    recurrent: Samples
    output: Samples
    output_bias: float


def data_folder() -> Path:
    """Importing silero_vad would load torch, so only its folder is looked up."""
    spec = find_spec("silero_vad")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("silero_vad")
    return Path(spec.origin).parent / "data"


def speech_chances(frames: Samples, state: Samples) -> Samples:
    """`frames` come with their context. `state` is the LSTM's two rows of 128, and is carried on in place."""
    weights = _weights()
    values = np.abs(np.fft.rfft(_windowed(frames, weights.window), norm="ortho"))
    for layer in weights.encoder:
        values = _convolved(values, layer)
    hidden = _lstm(values[0] @ weights.to_gates + weights.gate_bias, weights.recurrent, state)
    logits = np.maximum(hidden, 0) @ weights.output + weights.output_bias
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2), np.float32)


@cache
def _weights() -> _Weights:
    tensors = load_file(data_folder() / "silero_vad_16k.safetensors")
    return _Weights(
        tensors["stft_conv.weight"][0, 0] * np.float32(_STFT_SIZE**0.5),  # the basis at 0 Hz is the window itself
        [
            _Layer(tensors[f"conv{number}.weight"].T.copy(), tensors[f"conv{number}.bias"], stride)
            for number, stride in enumerate(_STRIDES, 1)
        ],
        tensors["lstm_cell.weight_ih"].T.copy(),
        tensors["lstm_cell.bias_ih"] + tensors["lstm_cell.bias_hh"],
        tensors["lstm_cell.weight_hh"].T.copy(),
        tensors["final_conv.weight"].ravel(),
        tensors["final_conv.bias"].item(),
    )


def _windowed(frames: Samples, window: Samples) -> Samples:
    """The four overlapping steps of each frame, as (step, frame, sample)."""
    mirrored = np.concatenate([frames, frames[:, -2 : -2 - CONTEXT : -1]], axis=1)
    steps = np.array([mirrored[:, at : at + _STFT_SIZE] for at in range(0, 4 * _STFT_HOP, _STFT_HOP)])
    return np.multiply(steps, window, out=steps)


def _convolved(values: Samples, layer: _Layer) -> Samples:
    """A padded convolution of width 3 over the steps of (step, frame, channel), and its rectifier."""
    kernel, bias, stride = layer
    sums = values[::stride] @ kernel[1]
    if len(before := values[stride - 1 : -1 : stride]):
        sums[1:] += before @ kernel[0]
    if len(after := values[1::stride]):
        sums[: len(after)] += after @ kernel[2]
    sums += bias
    return np.maximum(sums, 0, out=sums)


@njit(cache=True, fastmath=True, error_model="numpy")
def _lstm(gates: Samples, recurrent: Samples, state: Samples) -> Samples:
    hidden, cell, size = state[0], state[1], state.shape[1]
    history = np.empty((len(gates), size), np.float32)
    for frame in range(len(gates)):
        row = gates[frame]
        for unit in range(0, size, 4):  # four at a time, or storing the sums would take longer than making them
            (a, b, c, d), weights = hidden[unit : unit + 4], recurrent[unit:]
            for gate in range(len(row)):
                row[gate] += a * weights[0, gate] + b * weights[1, gate] + c * weights[2, gate] + d * weights[3, gate]
        write, keep, value, show = row[:size], row[size:], row[2 * size :], row[3 * size :]
        for unit in range(size):
            cell[unit] = _sigmoid(keep[unit]) * cell[unit] + _sigmoid(write[unit]) * _tanh(value[unit])
        for unit in range(size):
            history[frame, unit] = hidden[unit] = _sigmoid(show[unit]) * _tanh(cell[unit])
    return history


@njit(cache=True, fastmath=True, error_model="numpy")
def _sigmoid(value: np.float32) -> np.float32:
    return np.float32(0.5) + np.float32(0.5) * _tanh(np.float32(0.5) * value)


@njit(cache=True, fastmath=True, error_model="numpy", inline="always")
def _tanh(value: np.float32) -> np.float32:
    """Lambert's continued fraction, which vectorises as a call to `exp` does not."""
    value = min(max(value, np.float32(-8)), np.float32(8))
    square, above, below = value * value, np.float32(25), np.float32(1)
    for odd in range(23, 0, -2):
        above, below = np.float32(odd) * above + square * below, above
    return value * below / above
