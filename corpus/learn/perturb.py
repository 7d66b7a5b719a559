"""Other speakers, microphones and rooms, imitated on a batch of features (clip, band, frame) at little cost."""

import math
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from corpus.features.banks import mel_edges_hz
from schemas.experiment import Perturbation
from schemas.experiment_features import Features


def perturbed(batch: Tensor, settings: Perturbation, features: Features) -> Tensor:
    log_mel = features.is_plain_log_mel
    if log_mel and settings.muffle:
        above = (_positions(batch, 1) - _uniform(batch, 0.2, 2)).clamp(min=0) * features.bands / 2
        batch = batch - settings.muffle * above
    if log_mel and settings.harmonics:
        batch = batch + settings.harmonics * _uniform(batch, 0, 1) * _harmonics(batch, features)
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


def perturbed_sentences(clips: list[np.ndarray], settings: Perturbation, features: Features) -> Tensor:
    """A batch from clips of any lengths, each (frame, band). Every word must survive, so nothing is cropped."""
    tempo = settings.time * (2 * torch.rand(()) - 1)  # mostly shared, so that little of the batch is padding
    stretched = [_stretched(torch.from_numpy(clip), tempo, settings.time) for clip in clips]
    frames = -(-max(map(len, stretched)) // 16) * 16  # few shapes, since kernels are prepared for each
    padded = [torch.cat([clip, clip[clip.sum(1).argmin()].expand(frames - len(clip), -1)]) for clip in stretched]
    voice = settings.model_copy(update={"time": 0, "echo": 0, "min_snr_db": None})
    batch = perturbed(torch.stack(padded).transpose(1, 2), voice, features)
    room = Perturbation(echo=settings.echo, min_snr_db=settings.min_snr_db)
    return by_the_second(batch, lambda pieces: perturbed(pieces, room, features))


def by_the_second(batch: Tensor, change: Callable[[Tensor], Tensor]) -> Tensor:
    """Apply what is meant for one word to each piece of about a hundred frames."""
    frames = batch.shape[2]
    count = max(1, round(frames / 100))
    pieces = functional.pad(batch, (0, -frames % count), mode="replicate").chunk(count, 2)
    return torch.cat(change(torch.cat(pieces)).chunk(count), 2)[..., :frames]


def masked(batch: Tensor, settings: Perturbation) -> Tensor:
    """SpecAugment, on normalised features."""
    for axis, widest in ((1, settings.mask_bands), (2, settings.mask_frames)) * 2:
        if widest:
            size = batch.shape[axis]
            distance = (_positions(batch, axis) - _uniform(batch, -1, 1)).abs() * size
            batch = batch * (distance > _uniform(batch, 0, min(widest, size / 3)))
    return batch


def _stretched(clip: Tensor, tempo: Tensor, unevenness: float) -> Tensor:
    """At a tempo that changes every few tenths of a second."""
    if not unevenness:
        return clip
    frames = max(2, round(len(clip) * math.exp(tempo)))
    knots = unevenness * (2 * torch.rand(1, 1, 2 + frames // 30) - 1)
    elapsed = functional.interpolate(knots, frames, mode="linear")[0, 0].exp().cumsum(0)
    when = (elapsed - elapsed[0]) / (elapsed[-1] - elapsed[0]) * (len(clip) - 1)
    return clip[when.floor().long()].lerp(clip[when.ceil().long().clamp(max=len(clip) - 1)], when.frac()[:, None])


def _harmonics(batch: Tensor, features: Features) -> Tensor:
    """The ripple of a pitch from 120 to 330 Hz, on the loud frames, in the bands narrow enough to show it."""
    edges = torch.tensor(mel_edges_hz(features), dtype=batch.dtype, device=batch.device)[:, None]
    pitch = (_uniform(batch, 4.8, 5.8) + _curve(batch, 6, axis=2) / 10).exp()
    level = batch[:, : features.bands * 3 // 8].mean(1, keepdim=True)
    loud = (level - level.amax(2, keepdim=True) + 4).sigmoid()
    resolved = (-(((edges[2:] - edges[:-2]) / pitch) ** 2) / 2).clamp(min=-30).exp()
    return loud * resolved * (2 * math.pi * edges[1:-1] / pitch).cos()


def _warped(batch: Tensor, time: float, frequency: float) -> Tensor:
    when, band = _positions(batch, 2), _positions(batch, 1)
    when = when * _uniform(batch, -time, time).exp() + time * (
        _uniform(batch, -0.2, 0.2) + 0.16 * _ripple(batch, when, 3, 8)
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
