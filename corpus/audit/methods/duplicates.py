"""near_duplicate: the same take, re-encoded, trimmed or louder.

Patches of spectrum at each clip's loudest moments propose a few pairs. The waveforms then decide: two takes of one
word may look alike, but only a copy keeps the phase.
"""

from collections.abc import Sequence

import numpy as np
import scipy.fft
from numpy.typing import NDArray

from corpus.audio.samples import Samples
from corpus.audit.methods.grouping import numbered
from corpus.audit.methods.neighbours import nearest
from corpus.audit.methods.spectra import HOP, TELEPHONE_BANDS, windowed
from corpus.pretrained.mel import RATE

SAME_TAKE = 0.65  # the least agreement of phase
_PATCH = np.array([-8, -4, 0, 4, 8])  # in frames around a moment
_BANDS = range(4, TELEPHONE_BANDS)
PATCH_SIZE = len(_PATCH) * len(_BANDS)
_DIMENSIONS = 64
_LEAST_COSINE = 0.75
_FEW_CLIPS = 200  # too few to learn from what they share, so each one's nearest is compared, however far
_PAIRS_PER_CLIP = 3
_LEAST_SHARED = 0.6  # of the shorter clip's sound, so that a jingle or a shared word makes no duplicate
_BINS = slice(8, 110)  # 250 to 3,400 Hz
_MINUTE = 60 * RATE
_MOST_FRAMES = 4000  # whose phases are compared; in a long clip they are spread out

Patches = NDArray[np.uint8]


def patches(mel: Samples) -> Patches:
    """A row for each of the loudest moments. Neither gain nor trimming moves those."""
    band = np.pad(mel[:, _BANDS.start : _BANDS.stop], ((8, 8), (0, 0)), "edge")
    loudness = np.convolve(np.sqrt(band).sum(axis=1), np.hanning(9), "same")[8:-8]
    around = np.lib.stride_tricks.sliding_window_view(np.pad(loudness, 6), 13).max(axis=1)
    peaks = np.flatnonzero((loudness == around) & (loudness > 0.2 * loudness.max()))
    peaks = peaks[np.argsort(-loudness[peaks])[: min(3 + len(mel) // 125, 12)]]
    found = band[peaks[:, None] + 8 + _PATCH].reshape(len(peaks), -1)
    # What lies 40 dB down is what codecs and denoisers change.
    return np.rint(-6 * 10 * np.log10(found / found.max(axis=1, keepdims=True) + 1e-4)).clip(0).astype(np.uint8)


def candidates(found: Sequence[Patches], recordings: Sequence[str]) -> list[tuple[int, int]]:
    """Pairs of clips, from different recordings, that are worth comparing: a few for each clip at most."""
    owners = np.repeat(np.arange(len(found)), [len(rows) for rows in found])
    groups = numbered(recordings)[owners]
    partners, cosines = nearest(_whitened(np.concatenate(found)), groups)
    close = np.flatnonzero(cosines > (_LEAST_COSINE if len(found) > _FEW_CLIPS else -1))
    proposed: dict[int, set[int]] = {}
    for row in close[np.argsort(-cosines[close])]:
        others = proposed.setdefault(int(owners[row]), set())
        if len(others) < _PAIRS_PER_CLIP:
            others.add(int(owners[partners[row]]))
    return sorted({(min(one, other), max(one, other)) for one, others in proposed.items() for other in others})


def _whitened(rows: Patches) -> Samples:
    """Unit vectors in which what many clips share counts for little."""
    sample = rows[:20_000].astype(np.float32)
    mean = sample.mean(axis=0)
    variances, axes = np.linalg.eigh((sample - mean).T @ (sample - mean) / len(sample))
    variances, axes = variances[-_DIMENSIONS:].clip(0), axes[:, -_DIMENSIONS:]
    scaled = axes / np.sqrt(variances + 0.1 * variances.mean() + 1)
    vectors = np.concatenate([(rows[at : at + 20_000] - mean) @ scaled for at in range(0, len(rows), 20_000)])
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)


def agreement(one: Samples, other: Samples) -> float:
    """From about 0.1 for different takes to 1 for a copy: how well the phases agree where either clip is loud."""
    lag = _lag(one, other) if len(one) >= len(other) else -_lag(other, one)
    first, second = one[max(lag, 0) :], other[max(-lag, 0) :]
    first, second = first[: len(second)], second[: len(first)]
    shares = [_sounding(part) / _sounding(whole) for part, whole in ((first, one), (second, other))]
    if len(first) < 16 * HOP or max(shares) < _LEAST_SHARED:
        return 0.0
    hop = max(2 * HOP, len(first) // _MOST_FRAMES)
    spectra = [scipy.fft.rfft(windowed(part, hop))[:, _BINS] for part in (first, second)]
    # Tilted upwards: a steady speaker can repeat the phase of the lowest harmonics, but not of the high ones.
    levels = [np.abs(spectrum) * np.arange(_BINS.start, _BINS.stop, dtype=np.float32) for spectrum in spectra]
    levels = [level / (level.max() + 1e-12) for level in levels]
    weights = np.clip(np.log10(np.maximum(*levels) + 1e-9) + 2, 0, 1)
    cross = spectra[0] * spectra[1].conj()
    cross *= weights / (np.abs(cross) + 1e-20)
    # A filter may turn each part of the band by its own angle.
    parts = np.add.reduceat(cross.sum(axis=0), [0, 8, 24, 56])
    return float(np.abs(parts).sum() / (weights.sum() + 1e-9))


def _lag(longer: Samples, shorter: Samples) -> int:
    """Where in the longer clip the shorter one begins, by their whitened correlation in the telephone band.

    Only its middle minute is sought, which any copy shares, and in two minutes at a time. That bounds the memory.
    """
    skipped = max(len(shorter) - _MINUTE, 0) // 2
    middle = shorter[skipped : skipped + _MINUTE]
    size = scipy.fft.next_fast_len(min(len(longer), 2 * _MINUTE) + len(middle), real=True)
    low, high = size // 80, size * 17 // 80
    sought, peaks = scipy.fft.rfft(middle, size)[:high].conj(), []
    for start in range(0, max(len(longer) - _MINUTE, 1), _MINUTE):
        part = longer[start : start + 2 * _MINUTE]
        cross = scipy.fft.rfft(part, size)[:high] * sought
        cross[:low] = 0
        heights = np.abs(scipy.fft.irfft(cross / (np.abs(cross) ** 0.8 + 1e-12), size))
        lag = int(heights.argmax())
        peaks.append((heights[lag], start + (lag if lag < len(part) else lag - size)))
    return max(peaks)[1] - skipped


def _sounding(samples: Samples) -> float:
    return float(np.abs(samples).sum()) + 1e-9
