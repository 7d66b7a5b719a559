"""What must be read off a recording at its own rate, before resampling hides it: clipping and the spectrum's end."""

import math
from bisect import bisect_left, bisect_right
from functools import cache

import numpy as np

from corpus.audio.samples import Samples, Span, peak

_LOOKS_PER_SECOND = 16
_FEWEST_LOOKS = 8  # in fewer, one vowel may be all there is
_BINS_PER_BAND = 4
_FAINTEST_CEILING = 0.1  # under this, equal samples in a row are the steps of a quiet recording
_OVERSHOOT = 1.5  # a lossy codec rings past full scale where its input was clipped
_CLIFF_DB, _CLIFF_HZ = 18, 500  # a filter's edge is steeper than any slope of speech
_LOWEST_EDGE_HZ = 2000


class Meter:
    """Fed a recording's blocks in order, it keeps a coarse spectrum for each second, and counts of clipped samples."""

    def __init__(self, sample_rate: int) -> None:
        self._rate, self._length = sample_rate, 0
        self._starts: list[int] = []
        self._spectra: list[Samples] = []  # sums of decibels
        self._looks: list[int] = []  # how many are in each sum
        self._clipped_at: list[int] = []
        self._clipped: list[int] = []

    def add(self, block: Samples) -> None:
        self._add_clipping(block)
        window = _window(self._rate)
        hop = self._rate // _LOOKS_PER_SECOND
        if looks := len(block) // hop:
            spectra = np.fft.rfft(block[: looks * hop].reshape(looks, hop)[:, : len(window)] * window)
            parts = np.ascontiguousarray(spectra[:, 1:]).view(np.float32).reshape(looks, -1, 2 * _BINS_PER_BAND)
            power = np.einsum("ijk,ijk->ij", parts, parts)
            # Decibels are averaged, not powers: a vowel's spectrum has cliffs too, but only a filter's is always there.
            levels = 10 * np.log10(power + np.float32(1e-20))
            heard = (power[:, 1] > 1e-12).astype(np.float32)  # digital silence has no spectrum
            for first in range(0, looks, _LOOKS_PER_SECOND):
                second = slice(first, first + _LOOKS_PER_SECOND)
                self._spectra.append(heard[second] @ levels[second])
                self._looks.append(int(np.count_nonzero(heard[second])))
                self._starts.append(self._length + first * hop)
        self._length += len(block)

    def _add_clipping(self, block: Samples) -> None:
        """Three samples in a row at the ceiling, which need not be full scale: the file may have been turned down."""
        ceiling = peak(block)
        if ceiling < _FAINTEST_CEILING:
            return
        at = np.flatnonzero(np.abs(block) >= (0.98 if 1 < ceiling < _OVERSHOOT else 0.999 * ceiling))
        if len(at) > 2:
            runs = at[:-2][at[2:] - at[:-2] == 2]
            step = self._rate // 100
            places, counts = np.unique(np.unique([runs, runs + 1, runs + 2]) // step, return_counts=True)
            self._clipped_at += (places * step + self._length).tolist()
            self._clipped += counts.tolist()

    def clipped_share(self, span: Span) -> float:
        count = sum(self._clipped[bisect_left(self._clipped_at, span[0]) : bisect_left(self._clipped_at, span[1])])
        return round(min(count / (span[1] - span[0]), 1), 4)

    def bandwidth_hz(self, span: Span) -> int:
        """Where the spectrum drops to nothing, or else half the sample rate."""
        seconds = slice(max(bisect_right(self._starts, span[0]) - 1, 0), bisect_left(self._starts, span[1]))
        looks = sum(self._looks[seconds])
        if looks < _FEWEST_LOOKS:
            return self._rate // 2
        first, *others = self._spectra[seconds]
        levels = sum(others, first) / looks
        band_hz = self._rate / 2 / len(levels)
        reach, lowest = math.ceil(_CLIFF_HZ / band_hz), round(_LOWEST_EDGE_HZ / band_hz)
        from_here_up = np.maximum.accumulate(levels[::-1])[::-1]
        cliffs = np.flatnonzero(levels[lowest:-reach] - from_here_up[lowest + reach :] >= _CLIFF_DB)
        return round((lowest + int(cliffs[0]) + reach) * band_hz) if len(cliffs) else self._rate // 2


@cache
def _window(sample_rate: int) -> Samples:
    """About 16 ms. Blackman's leaks too little to fill an empty band."""
    return np.blackman(2 ** round(np.log2(sample_rate * 0.016))).astype(np.float32)
