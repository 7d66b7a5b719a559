"""Common Voice sentences, and long recordings joined from them, for the benchmarks of the listening models."""

import csv
from functools import cache
from typing import NamedTuple

import numpy as np

from benchmarks.material import RATE, data_folder, read
from corpus.audio import vad


class Sentence(NamedTuple):
    text: str
    speaker: str
    samples: np.ndarray
    speech: tuple[int, int]  # from its first sound to its last


@cache
def sentences(half: str = "all") -> list[Sentence]:
    """Settings were chosen on the development half, which is every other row from the first."""
    folder = data_folder() / "common-voice-ar"
    with (folder / "validated.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    rows = {"all": rows, "development": rows[::2], "held-out": rows[1::2]}[half]
    clips = [read(folder / "clips" / row["path"]) for row in rows]
    return [Sentence(r["sentence"], r["client_id"], c, _speech(c)) for r, c in zip(rows, clips, strict=True)]


def _speech(clip: np.ndarray) -> tuple[int, int]:
    """Sound within 30 dB of the loudest, near what the detector calls speech: the clips begin and end in clicks."""
    frames = clip[: len(clip) // vad.FRAME * vad.FRAME].reshape(-1, vad.FRAME)
    spoken = np.flatnonzero(vad.Silero()(frames) > 0.5)
    first, last = (spoken[0], spoken[-1]) if len(spoken) else (0, len(frames))
    near = slice(max(0, first - 4) * vad.FRAME // 160, (last + 2) * vad.FRAME // 160)
    power = clip[: len(clip) // 160 * 160].reshape(-1, 160).var(axis=1)[near]
    loud = np.flatnonzero(power >= power.max() / 1000) + near.start
    return int(loud[0]) * 160, int(loud[-1] + 1) * 160


def join(
    spoken: list[Sentence], pauses: tuple[float, float], trimmed: bool, rng: np.random.Generator
) -> tuple[np.ndarray, list[tuple[float, float]]]:
    """One recording, and the seconds of each sentence's speech. A faint hiss keeps the joins from standing out."""
    pieces, times, position = [], [], 0
    for sentence in spoken:
        start, end = sentence.speech
        first, last = (start, end) if trimmed else (0, len(sentence.samples))
        pause = np.zeros(round(rng.uniform(*pauses) * RATE), np.float32)
        gain = 0.05 * 10 ** (rng.uniform(-3, 3) / 20) / sentence.samples[start:end].std()
        pieces += [pause, sentence.samples[first:last] * gain]
        position += len(pause)
        times.append(((position + start - first) / RATE, (position + end - first) / RATE))
        position += last - first
    sound = np.concatenate([*pieces, np.zeros(RATE // 2, np.float32)])
    return (sound + 0.0007 * rng.standard_normal(len(sound), np.float32)).clip(-1, 1).astype(np.float32), times
