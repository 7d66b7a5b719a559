"""Operations along time: slopes, and the ways of giving clips of any length one shape."""

import numpy as np

from schemas.experiment_features import Features


def deltas(frames: np.ndarray) -> np.ndarray:
    """The least-squares slope over five frames, as in HTK."""
    padded = np.pad(frames, ((2, 2), (0, 0)), mode="edge")
    return (padded[3:-1] - padded[1:-3] + 2 * (padded[4:] - padded[:-4])) / 10


def aligned(frames: np.ndarray, power: np.ndarray, count: int) -> np.ndarray:
    """`count` frames at even steps from the word's start to its end, which are found from each frame's power."""
    threshold = min(max(power.max() / 1000, 4 * np.quantile(power, 0.1)), power.max() / 10)
    spoken = np.flatnonzero(power >= threshold)
    return frames[np.linspace(spoken[0], spoken[-1], count).round().astype(int)]


def windows(frames: np.ndarray, length: int, settings: Features) -> np.ndarray:
    """A stack of windows of `length` frames: a short clip centred in one, or a long one covered by several."""
    spare = length - len(frames)
    if spare < 0:
        count = 1 + int(np.ceil(-2 * spare / length))
        return np.stack([frames[start : start + length] for start in np.linspace(0, -spare, count).astype(int)])
    # The clip's own quietest frame goes around it, since a frame of zeros stands for a loud sound.
    level = frames[:, : settings.bands if settings.kind == "log_mel" else 1].sum(1)
    window = np.tile(frames[level.argmin()], (1, length, 1))
    window[0, spare // 2 : spare // 2 + len(frames)] = frames
    return window
