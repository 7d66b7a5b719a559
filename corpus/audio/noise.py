"""How noisy a clip is, judged by the pauses in and around it."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpus.audio.samples import Samples, Span
from corpus.audio.scan import Scan
from corpus.audio.segment import runs
from corpus.audio.vad import FRAME_SECONDS

SILENCE = 1e-10  # a frame's power: under one step of 16-bit audio
HIGHEST_SNR_DB = 90.0
_CONTEXT_FRAMES = round(1.5 / FRAME_SECONDS)
_FEWEST_FRAMES = 4
_ATTACK_FRAMES = 2  # the detector is this late at most
_LONG_FRAMES = round(2 / FRAME_SECONDS)  # speech this long has gaps, even if the detector reports no pause


class Noise(NamedTuple):
    snr_db: float | None  # None if the clip has no pause to measure it in
    pauses: tuple[Span, ...]  # stretches of the recording that hold the noise alone


def measure_noise(scan: Scan, span: Span) -> Noise:
    own = scan.frames_of(span)
    offset = max(0, own.start - _CONTEXT_FRAMES)
    near = slice(offset, min(own.stop + _CONTEXT_FRAMES, int(scan.length / scan.frame)))
    power, speaking = scan.power[near], scan.speech[near] > 0.5
    spoken = scan.power[own][scan.speech[own] > 0.5]
    if not len(spoken):
        return Noise(None, ())

    # Digital silence is an editor's or a codec's padding, and says nothing of the noise under the speech.
    audible = power > SILENCE
    pause = audible & ~speaking
    if pause.sum() >= _FEWEST_FRAMES:
        pause = _without_held_sound(pause, power, scan.speech[near], float(spoken.mean()))
        # Weak onsets, breaths and clicks that the detector passed over stand out from the noise.
        quiet = np.sort(power[pause])
        pause &= power <= 4 * quiet[len(quiet) // 3]
    elif (~audible).sum() >= _FEWEST_FRAMES:
        return Noise(HIGHEST_SNR_DB, ())
    elif len(power) >= _LONG_FRAMES:
        pause = audible & (power <= np.sort(power)[len(power) // 12])
    if not pause.any() or (pause.sum() < _FEWEST_FRAMES and (~speaking).sum() < _FEWEST_FRAMES):
        return Noise(None, ())

    noise = float(power[pause].mean())
    snr_db = 10 * math.log10(max(float(spoken.mean()) / noise - 1, 0.01))
    pauses = np.floor((runs(pause) + offset) * scan.frame).astype(int).tolist()
    return Noise(round(min(snr_db, HIGHEST_SNR_DB), 1), tuple((start, stop) for start, stop in pauses))


def _without_held_sound(pause: NDArray[np.bool_], power: Samples, chance: Samples, spoken: float) -> NDArray[np.bool_]:
    """The detector loses faith in a long vowel or nasal, which must not be taken for the noise.

    Unlike noise, it is as loud as the speech, begins with it, leaves the detector in doubt, and ends in true quiet.
    """
    level = np.sort(power[pause])[pause.sum() // 3]
    if level < spoken / 4:
        return pause
    faint = pause & (power < level / 30)
    loud = pause & ~faint
    onset, end = int((chance > 0.5).argmax()), len(loud) - int(loud[::-1].argmax())
    is_held = loud[:onset].sum() <= _ATTACK_FRAMES and faint[end:].any() and np.median(chance[loud]) > 0.1
    return faint if is_held else pause


def is_silent(scan: Scan, span: Span) -> bool:
    return bool(scan.power[scan.frames_of(span)].max() <= SILENCE)


def is_steady(scan: Scan, span: Span) -> bool:
    """Whether nothing rises above the background: noise alone, or a held sound with no pause around it."""
    power = scan.power[scan.frames_of(span)]
    if len(power) * FRAME_SECONDS < 0.5:
        return False
    smooth = np.convolve(power, np.ones(3) / 3, "valid")
    return bool(smooth.max() < 4 * np.sort(smooth)[len(smooth) // 5])


def level_dbfs(scan: Scan, span: Span) -> float:
    return 10 * math.log10(max(float(scan.power[scan.frames_of(span)].mean()), SILENCE))
