"""Each tied state's mixture of diagonal Gaussians, and its re-estimation."""

from dataclasses import dataclass

import numpy as np

MIN_FRAMES = 3  # a Gaussian that saw fewer keeps its mean and variance


@dataclass(frozen=True)
class Mixtures:
    means: np.ndarray  # (state, Gaussian, feature)
    variances: np.ndarray
    weights: np.ndarray  # (state, Gaussian)
    stay: np.ndarray  # each state's probability of lasting another frame
    floor: np.ndarray  # the least variance of each feature

    @property
    def parameters(self) -> int:
        return self.means.size + self.variances.size + self.weights.size + self.stay.size

    def projection(self) -> np.ndarray:
        """(state, Gaussian, moment): its product with a frame's `moments` is the weighted log density."""
        constant = (
            np.log(self.weights) - (np.log(2 * np.pi * self.variances) + self.means**2 / self.variances).sum(2) / 2
        )
        return np.concatenate([constant[..., None], self.means / self.variances, -0.5 / self.variances], 2)

    def copied(self, states: np.ndarray) -> "Mixtures":
        return Mixtures(self.means[states], self.variances[states], self.weights[states], self.stay[states], self.floor)

    def doubled(self) -> "Mixtures":
        """Each Gaussian as two, a little apart."""
        shift = 0.2 * np.sqrt(self.variances)
        means = np.concatenate([self.means - shift, self.means + shift], 1)
        return Mixtures(
            means, self.variances[:, [*range(shift.shape[1])] * 2], np.tile(self.weights / 2, 2), self.stay, self.floor
        )

    def updated(self, sums: np.ndarray, stays: np.ndarray) -> "Mixtures":
        """From the frames' `moments` summed per Gaussian, and how often each state followed itself."""
        counts = sums[..., 0]
        means, variances = gaussian(sums, self.floor)
        enough = counts[..., None] >= MIN_FRAMES
        return Mixtures(
            np.where(enough, means, self.means),
            np.where(enough, variances, self.variances),
            (counts + 0.01) / (counts + 0.01).sum(1, keepdims=True),
            (stays + 1) / (counts.sum(1) + 2),
            self.floor,
        )


def moments(frames: np.ndarray) -> np.ndarray:
    """Each frame as (1, x, x²)."""
    return np.hstack([np.ones((len(frames), 1)), frames, np.square(frames, dtype=np.float64)])


def gaussian(sums: np.ndarray, floor: np.ndarray | float) -> tuple[np.ndarray, np.ndarray]:
    """The mean and variance of frames whose `moments` were summed."""
    means, squares = np.split(sums[..., 1:] / sums[..., :1].clip(1e-9), 2, axis=-1)
    return means, np.maximum(squares - means**2, floor)


def densities(frame_moments: np.ndarray, projection: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each state's log density at each frame, and each Gaussian's share of it as (Gaussian, frame, state)."""
    logs = frame_moments @ projection.transpose(1, 2, 0)
    peak = logs.max(0)
    shares = np.exp((logs - peak).clip(-50))
    total = shares.sum(0)
    return peak + np.log(total), shares / total
