"""Silero's voice activity network, from the weights that its makers ship for other runtimes.

Their ONNX graph convolves each frame alone, in products too small to be quick. Here each layer is one product over all
frames, which gives the same chances in half the time.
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
_STFT_SIZE, _STFT_HOP, _STFT_STEPS = 256, 128, 4
_STRIDES = (1, 2, 2, 1)


class _Weights(NamedTuple):
    window: Samples
    encoder: list[tuple[Samples, Samples]]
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
    mirrored = np.hstack([frames, frames[:, -2 : -2 - CONTEXT : -1]]).reshape(len(frames), -1, _STFT_HOP)
    stretches = np.concatenate([mirrored[:, :-1], mirrored[:, 1:]], axis=2) * weights.window
    values = np.abs(np.fft.rfft(stretches, norm="ortho")).reshape(len(frames), -1)
    for matrix, bias in weights.encoder:
        values = np.maximum(values @ matrix + bias, 0)
    hidden = _lstm(values @ weights.to_gates + weights.gate_bias, weights.recurrent, state)
    logits = np.maximum(hidden, 0) @ weights.output + weights.output_bias
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2), np.float32)


@cache
def _weights() -> _Weights:
    tensors = load_file(data_folder() / "silero_vad_16k.safetensors")
    encoder, steps = [], _STFT_STEPS
    for number, stride in enumerate(_STRIDES, 1):
        matrix = _as_matrix(tensors[f"conv{number}.weight"], steps, stride)
        steps = -(-steps // stride)
        encoder.append((matrix, np.tile(tensors[f"conv{number}.bias"], steps)))
    return _Weights(
        tensors["stft_conv.weight"][0, 0] * np.float32(_STFT_SIZE**0.5),  # the basis at 0 Hz is the window itself
        encoder,
        np.ascontiguousarray(tensors["lstm_cell.weight_ih"].T),
        tensors["lstm_cell.bias_ih"] + tensors["lstm_cell.bias_hh"],
        np.ascontiguousarray(tensors["lstm_cell.weight_hh"].T),
        tensors["final_conv.weight"].ravel(),
        tensors["final_conv.bias"].item(),
    )


def _as_matrix(kernel: Samples, steps: int, stride: int) -> Samples:
    """A padded convolution of width 3 over a frame's few steps, from (step, channel) to (step, channel)."""
    outputs, inputs, width = kernel.shape
    centres = range(0, steps, stride)
    matrix = np.zeros((steps + 2, inputs, len(centres), outputs), np.float32)
    for index, centre in enumerate(centres):
        matrix[centre : centre + width, :, index] = kernel.T
    return matrix[1:-1].reshape(steps * inputs, -1)


@njit(cache=True, fastmath=True, error_model="numpy")
def _lstm(gates: Samples, recurrent: Samples, state: Samples) -> Samples:
    hidden, cell, size = state[0], state[1], state.shape[1]
    history = np.empty((len(gates), size), np.float32)
    for frame in range(len(gates)):
        row = gates[frame]
        for unit in range(size):
            weights, value = recurrent[unit], hidden[unit]
            for gate in range(4 * size):
                row[gate] += value * weights[gate]
        for unit in range(size):
            written = _sigmoid(row[unit]) * _tanh(row[2 * size + unit])
            cell[unit] = _sigmoid(row[size + unit]) * cell[unit] + written
            history[frame, unit] = hidden[unit] = _sigmoid(row[3 * size + unit]) * _tanh(cell[unit])
    return history


@njit(cache=True, fastmath=True, error_model="numpy")
def _sigmoid(value: np.float32) -> np.float32:
    return np.float32(1) / (np.float32(1) + np.exp(-max(value, np.float32(-50))))


@njit(cache=True, fastmath=True, error_model="numpy")
def _tanh(value: np.float32) -> np.float32:
    return np.float32(2) * _sigmoid(value + value) - np.float32(1)
