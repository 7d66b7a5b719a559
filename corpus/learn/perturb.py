"""Other speakers, microphones and rooms, imitated on a batch of features (clip, band, frame) at little cost."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from schemas.experiment import Perturbation


def perturbed(batch: Tensor, settings: Perturbation, log_mel: bool) -> Tensor:
    frequency = settings.frequency if log_mel else 0
    if settings.time or frequency:
        batch = _warped(batch, settings.time, frequency)
    if not log_mel:
        return batch
    if settings.colour:
        batch = batch + settings.colour * (_curve(batch, 7, axis=1) + _curve(batch, 8, axis=2) / 2)
    if settings.echo:
        batch = _echoed(batch.exp(), settings.echo).log()
    if settings.min_snr_db is not None:
        batch = _noisy(batch.exp(), settings.min_snr_db).log()
    return batch


def masked(batch: Tensor, settings: Perturbation) -> Tensor:
    """SpecAugment, on normalised features."""
    for axis, widest in ((1, settings.mask_bands), (2, settings.mask_frames)) * 2:
        if widest:
            size = batch.shape[axis]
            distance = (_positions(batch, axis) - _uniform(batch, -1, 1)).abs() * size
            batch = batch * (distance > _uniform(batch, 0, min(widest, size / 3)))
    return batch


def _warped(batch: Tensor, time: float, frequency: float) -> Tensor:
    when, band = _positions(batch, 2), _positions(batch, 1)
    when = when * _uniform(batch, -time, time).exp() + time * (
        _uniform(batch, -0.4, 0.4) + 0.16 * _ripple(batch, when, 3, 8)
    )
    # A longer vocal tract moves all mel bands alike, except the lowest.
    band = band + frequency * (_uniform(batch, -1, 1) * (2 * band + 2).clamp(max=1) + 0.4 * _ripple(batch, band, 2, 5))
    grid = torch.stack(torch.broadcast_tensors(when, band), -1)
    return functional.grid_sample(batch[:, None], grid, padding_mode="border", align_corners=True)[:, 0]


def _echoed(power: Tensor, strength: float) -> Tensor:
    frames = torch.arange(power.shape[2], device=power.device)
    lag = frames - frames[:, None]
    decay = _uniform(power, 0.15, 0.8)
    tail = torch.exp((-decay * lag).clamp(-30, 0)) * (lag > 0)  # the clamp avoids slow denormal numbers
    return power + power @ tail * decay * strength * _uniform(power, -1, 1).clamp(min=0)


def _noisy(power: Tensor, min_snr_db: float) -> Tensor:
    shape = 1.5 * _curve(power, 5, axis=1) + _positions(power, 1) * _uniform(power, -3, 1.5)
    noise = (shape + torch.randn_like(power) / 2).exp()
    gain = power.mean((1, 2), keepdim=True) / noise.mean((1, 2), keepdim=True)
    return power + noise * gain * 10 ** (-_uniform(power, min_snr_db, 60) / 10)


def _uniform(batch: Tensor, low: float, high: float) -> Tensor:
    return batch.new_empty(len(batch), 1, 1).uniform_(low, high)


def _positions(batch: Tensor, axis: int) -> Tensor:
    """From -1 to 1 along an axis."""
    return torch.linspace(-1, 1, batch.shape[axis], device=batch.device)[None, None].movedim(2, axis)


def _ripple(batch: Tensor, positions: Tensor, slowest: float, fastest: float) -> Tensor:
    phase = positions * _uniform(batch, slowest, fastest) + _uniform(batch, 0, 2 * math.pi)
    return _uniform(batch, -1, 1) * phase.sin()


def _curve(batch: Tensor, knots: int, axis: int) -> Tensor:
    """Straight lines along an axis, between Gaussian values."""
    values = batch.new_empty(len(batch), 1, knots).normal_()
    return functional.interpolate(values, batch.shape[axis], mode="linear", align_corners=True).movedim(2, axis)
