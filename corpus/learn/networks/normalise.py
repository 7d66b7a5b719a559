"""A network's first layer, so that a saved or exported model needs nothing but raw features."""

import numpy as np
import torch
from torch import Tensor, nn

from schemas.experiment_features import Features

FLOOR = 1e-5  # of the clip's mean power: what lies under it tells of the recorder, not of the word


class Normalise(nn.Module):
    mean: Tensor
    spread: Tensor

    def __init__(self, method: str, features: Features) -> None:
        super().__init__()
        self.method = method
        self.log_mel = features.is_plain_log_mel
        self.register_buffer("mean", torch.zeros(features.width, 1))
        self.register_buffer("spread", torch.ones(features.width, 1))

    def calibrate(self, frames: np.ndarray) -> None:
        self.mean[:, 0] = torch.from_numpy(frames.mean(0))
        self.spread[:, 0] = torch.from_numpy(frames.std(0) + 1e-3)

    def forward(self, batch: Tensor) -> Tensor:
        if self.method == "corpus":
            return (batch - self.mean) / self.spread
        if self.log_mel:
            power = batch.exp()
            batch = (power + FLOOR * power.mean((1, 2), keepdim=True)).log()
        if self.method == "clip":
            return (batch - batch.mean(2, keepdim=True)) / self.spread
        batch = batch - batch.amin((1, 2), keepdim=True)
        return batch / (batch.amax((1, 2), keepdim=True) + 1e-6)
