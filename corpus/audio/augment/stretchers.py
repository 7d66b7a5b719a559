"""Two ways of changing a clip's length and keeping its pitch."""

import warnings
from collections.abc import Callable

import numpy as np
from numba import njit

from corpus.audio.samples import Samples, fit_length

_HOP_SECONDS = 0.016
_REACH_SECONDS = 0.008  # either way: together one period of a voice as low as 62 Hz
_COARSE_RATE = 4000  # enough to find the period; the last few samples are settled at the full rate


def wsola(samples: Samples, sample_rate: int, length: int) -> Samples:
    """Waveform-similarity overlap-add (Verhelst and Roelands): each piece is moved to continue the last in phase."""
    step = sample_rate // _COARSE_RATE
    hop, reach = (round(seconds * sample_rate / step) * step for seconds in (_HOP_SECONDS, _REACH_SECONDS))
    return _wsola(np.ascontiguousarray(samples), length, hop, reach, step)


def phase_vocoder(samples: Samples, sample_rate: int, length: int) -> Samples:
    """librosa's, at its defaults, as the Iraqi paper used it. Slower, and it smears transients."""
    import librosa

    with warnings.catch_warnings(action="ignore"):  # of clips shorter than its window, which it pads
        return fit_length(librosa.effects.time_stretch(samples, rate=len(samples) / length), length)


STRETCHERS: dict[str, Callable[[Samples, int, int], Samples]] = {"wsola": wsola, "phase_vocoder": phase_vocoder}


@njit(cache=True, fastmath=True, error_model="numpy")
def _best_match(signal: Samples, wanted: int, first: int, last: int, size: int) -> int:
    """The position from `first` to `last` at which the signal is most like it is at `wanted`."""
    template = signal[wanted : wanted + size]
    best, best_score = (first + last) // 2, np.float32(0)
    for position in range(first, last + 1):
        candidate = signal[position : position + size]
        product, energy = np.float32(0), np.float32(1e-12)
        for index in range(size):
            product += template[index] * candidate[index]
            energy += candidate[index] * candidate[index]
        score = product / np.sqrt(energy)
        if score > best_score:
            best, best_score = position, score
    return best


@njit(cache=True, fastmath=True)
def _wsola(samples: Samples, length: int, hop: int, reach: int, step: int) -> Samples:
    margin = 2 * reach
    padded = np.zeros(margin + len(samples) + 4 * (hop + reach), np.float32)
    coarse = np.zeros(len(padded) // step + 1, np.float32)
    # Loops go over slices: an index that is a sum might be negative, and the check for that stops vectorising.
    inner = padded[margin:]
    for index in range(len(samples)):
        inner[index] = samples[index]
    for phase in range(step):
        every = padded[phase::step]
        for index in range(len(every)):
            coarse[index] += every[index]
    fade = np.empty(hop, np.float32)
    for index in range(hop):
        fade[index] = np.sin(np.pi / 2 * (index + 0.5) / hop) ** 2

    output = np.empty(length + hop, np.float32)
    natural = margin  # where the last piece would go on
    for written in range(0, length, hop):
        chosen = natural
        # The first piece stays put, so that the clip starts as it did; none reaches into the padding if it needn't.
        if written:
            due = margin + round((written + hop / 2) * len(samples) / length - hop / 2)
            due = max(margin, min(due, margin + len(samples) - min(2 * hop, length - written) - reach))
            first, last = (due - reach) // step, (due + reach) // step
            rough = _best_match(coarse, natural // step, first, last, 2 * hop // step) * step + natural % step
            chosen = _best_match(padded, natural, rough - step // 2, rough + step // 2, hop)
        leaving, coming, faded = padded[natural:], padded[chosen:], output[written:]
        for index in range(hop):
            faded[index] = leaving[index] + fade[index] * (coming[index] - leaving[index])
        natural = chosen + hop
    return output[:length]
