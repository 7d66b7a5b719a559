"""Connected speech, joined from the single words of Arabic Speech Commands. Each string is one speaker's."""

import csv
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import soundfile

from benchmarks.material import RATE, read
from benchmarks.recognisers.workbench import (
    keywords,
)

DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
WAYS = ("right", "left", "up", "down", "forward", "backward")
# A clause takes one word from each of its slots, and a sentence is clauses of 3 to 7 words in all.
CLAUSES = (
    (("move", "rotate"), WAYS, DIGITS),
    (("direction",), WAYS),
    (("enter", "send", "receive"), ("digit",), DIGITS, DIGITS),
    (("open", "close"), ("options", "previous", "next")),
    (("enable", "disable", "start", "stop"), ("record",)),
    (("zoom in", "zoom out"), DIGITS),
    (("yes",), ("ok",)),
    (("no",), ("cancel", "undo")),
)
FRAME = RATE // 100
FADE = np.linspace(0, 1, RATE // 200, dtype=np.float32)

Takes = dict[str, list[Path]]  # one speaker's recordings of each label


def shuffled_strings(takes: Takes, rng: np.random.Generator) -> Iterator[list[Path]]:
    """Every recording once, in random order, so that no word says anything about the next."""
    paths = [path for label in sorted(takes) for path in takes[label]]
    paths = [paths[index] for index in rng.permutation(len(paths))]
    while paths:
        length = len(paths) if len(paths) <= 7 else rng.integers(3, min(7, len(paths) - 3) + 1)
        yield paths[:length]
        paths = paths[length:]


def grammar_strings(takes: Takes, rng: np.random.Generator) -> Iterator[list[Path]]:
    for _ in range(60):
        yield [takes[label][rng.integers(len(takes[label]))] for label in grammar_sentence(rng)]


def grammar_sentence(rng: np.random.Generator) -> list[str]:
    while True:
        clauses = rng.integers(len(CLAUSES), size=rng.integers(2, 4))
        labels = [str(rng.choice(slot)) for clause in clauses for slot in CLAUSES[clause]]
        if 3 <= len(labels) <= 7:
            return labels


def write_strings(commands: Path, folder: Path, counts: dict[str, int | None], grammar: bool) -> None:
    """The recordings, and a sheet that describes them. `counts` has the most strings of each speaker."""
    words, rows = keywords(), [("path", "speaker", "text")]
    folder.mkdir(parents=True, exist_ok=True)
    for speaker, count in counts.items():
        rng = np.random.default_rng([int(speaker), grammar])
        takes = {label: sorted((commands / label).glob(f"{speaker}_*.wav")) for label in words}
        strings = (grammar_strings if grammar else shuffled_strings)(takes, rng)
        for number, paths in enumerate(islice(strings, count)):
            name = f"{speaker}_{number}.flac"
            soundfile.write(folder / name, np.concatenate([_trimmed(path, rng) for path in paths]), RATE)
            rows.append((name, speaker, " ".join(words[path.parent.name] for path in paths)))
    with (folder / "clips.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def _trimmed(path: Path, rng: np.random.Generator) -> np.ndarray:
    """All that is 6 dB over the background and within 40 dB of the peak, and 20 to 80 ms on each side.

    A tighter cut loses weak consonants, and with them the word.
    """
    clip = read(path)
    power = clip[: len(clip) // FRAME * FRAME].reshape(-1, FRAME).var(1)
    heard = np.flatnonzero(power >= min(max(4 * np.percentile(power, 10), power.max() / 10**4), power.max() / 100))
    start, end = heard[0] * FRAME, (heard[-1] + 1) * FRAME
    before, after = rng.integers(2 * FRAME, 8 * FRAME, 2)
    word = clip[max(start - before, 0) : end + after] - clip.mean()
    word[: len(FADE)] *= FADE
    word[-len(FADE) :] *= FADE[::-1]
    return word.clip(-1, 1)
