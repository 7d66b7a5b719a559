"""Speech and noise for the audio benchmarks, from the public data that ASWAT_TEST_DATA points at."""

import os
import shutil
import sys
from pathlib import Path

import numpy as np
import soundfile
import soxr

RATE = 16000
# Settings were chosen on the official validation speakers; the figures are for the test speakers.
SPEAKERS = {"validation": (2, 7, 8, 12, 21, 25), "test": (3, 4, 10, 14, 26, 28)}


def data_folder() -> Path:
    return Path(os.environ.get("ASWAT_TEST_DATA") or sys.exit("Set ASWAT_TEST_DATA; see docs/development.md"))


def read(path: Path) -> np.ndarray:
    samples, rate = soundfile.read(path, dtype="float32", always_2d=True)
    return soxr.resample(samples[:, 0], rate, RATE)


def digit_paths(speaker: int, takes: int = 10) -> list[Path]:
    paths = sorted((data_folder() / "speech-commands-digits").glob(f"*/{speaker:08d}_*.flac"))
    return [path for path in paths if int(path.stem[-2:]) <= takes]


def spoken_part(clip: np.ndarray) -> tuple[int, int]:
    """From the first 10 ms to the last that lie within 25 dB of the loudest and 10 dB above the background.

    A sound that 200 ms of quiet part from the word, such as a click of the recorder, is not a part of it.
    """
    power = np.var(clip[: len(clip) // 160 * 160].reshape(-1, 160), axis=1)
    loud = np.flatnonzero(power >= min(max(power.max() / 10**2.5, np.percentile(power, 10) * 10), power.max()))
    groups = np.split(loud, np.flatnonzero(np.diff(loud) > 20) + 1)
    word = max(groups, key=lambda frames: power[frames].sum())
    return int(word[0]) * 160, int(word[-1] + 1) * 160


def noises() -> dict[str, np.ndarray]:
    rng = np.random.default_rng(0)
    white = rng.standard_normal(60 * RATE)
    pink = np.fft.irfft(np.fft.rfft(white) / np.sqrt(np.maximum(np.fft.rfftfreq(len(white), 1 / RATE), 50)))
    recorded = {path.stem: read(path) for path in sorted((data_folder() / "noise").glob("*.flac"))}
    return recorded | {"white": white.astype(np.float32), "pink": pink.astype(np.float32)}


def with_noise(
    speech: np.ndarray, power: float, noise: np.ndarray, snr_db: float, rng: np.random.Generator
) -> np.ndarray:
    """`power` is that of the speech while it sounds."""
    stretch = noise.take(rng.integers(len(noise)) + np.arange(len(speech)), mode="wrap")
    return (speech + stretch * np.sqrt(power / np.var(stretch) / 10 ** (snr_db / 10))).astype(np.float32)


def joined(paths: list[Path], rng: np.random.Generator) -> tuple[np.ndarray, list[tuple[int, int]], float]:
    """One recording of these clips at one level, 0.3 to 1 s apart; where each word lies; and the words' power."""
    pieces, words, position, power = [], [], 0, 0.05**2
    for index in rng.permutation(len(paths)):
        clip = read(paths[index])
        start, end = spoken_part(clip)
        pause = np.zeros(round(rng.uniform(0.3, 1) * RATE), np.float32)
        pieces += [pause, (clip - clip.mean()) * np.sqrt(power / np.var(clip[start:end]))]
        words.append((position + len(pause) + start, position + len(pause) + end))
        position += len(pause) + len(clip)
    return np.concatenate([*pieces, np.zeros(RATE // 2)]).astype(np.float32), words, power


def write_long_recording(path: Path, hours: float, seed: int = 0) -> None:
    """The Common Voice sentences over and over, in another order each time, over a boiler's noise."""
    sentences = [read(clip) for clip in sorted((data_folder() / "common-voice-ar" / "clips").glob("*.mp3"))]
    rng, noise = np.random.default_rng(seed), noises()["boiler"]
    with soundfile.SoundFile(path, "w", RATE, 1) as file:
        while file.frames < hours * 3600 * RATE:
            speech = sentences[rng.integers(len(sentences))]
            background = noise.take(file.frames + np.arange(len(speech)), mode="wrap")
            file.write(np.clip(0.03 * speech / speech.std() + 0.005 * background / noise.std(), -1, 1))


def copy_clips(paths: list[Path], folder: Path) -> Path:
    """As LABEL/NAME in `folder`."""
    for path in paths:
        (folder / path.parent.name).mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, folder / path.parent.name / path.name)
    return folder
