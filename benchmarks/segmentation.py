"""The share of words that a build cuts out of a long, noisy recording whole and alone.

python -m benchmarks.segmentation [validation]
"""

import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
import soundfile
import yaml

import corpus
from benchmarks.material import RATE, SPEAKERS, digit_paths, joined, noises, with_noise
from corpus.files import sha256_of

SNRS_DB = (20, 10, 5)


def whole_and_alone(words: list[tuple[int, int]], clips: list[tuple[int, int]]) -> int:
    """How many words lie within a clip that holds no part of another word."""
    count = 0
    for start, end in clips:
        touched = [word for word in words if word[0] < end and word[1] > start]
        count += len(touched) == 1 and start <= touched[0][0] and touched[0][1] <= end
    return count


def main(split: str = "test") -> None:
    rng, sounds = np.random.default_rng(0), noises()
    with tempfile.TemporaryDirectory() as scratch:
        folder, truth = Path(scratch), {}
        (folder / "long").mkdir()
        for speaker in SPEAKERS[split]:
            for noise in ("boiler", "washing_machine"):
                speech, words, power = joined(digit_paths(speaker), rng)
                for snr_db in SNRS_DB:
                    path = folder / "long" / f"{speaker}-{noise}-{snr_db}.wav"
                    soundfile.write(path, with_noise(speech, power, sounds[noise], snr_db, rng), RATE, "FLOAT")
                    truth[sha256_of(path)[:16]] = (snr_db, words)
        for vad in ("silero", "webrtc"):
            audio = {"vad": vad, "denoise": "never"}
            recipe = {"name": vad, "sources": [{"path": "long"}], "augment": False, "audio": audio}
            (folder / "recipe.yaml").write_text(yaml.safe_dump(recipe))
            corpus.build(folder / "recipe.yaml", folder / vad)
            clips = defaultdict(list)
            for row in corpus.stream(folder / vad, columns=["recording_id", "start", "end"]):
                clips[row["recording_id"]].append((round(row["start"] * RATE), round(row["end"] * RATE)))
            for snr_db in SNRS_DB:
                recordings = {name: words for name, (level, words) in truth.items() if level == snr_db}
                good = sum(whole_and_alone(words, clips[name]) for name, words in recordings.items())
                total = sum(map(len, recordings.values()))
                print(f"{vad:7} {snr_db:2} dB SNR: {good / total:.1%} of {total} words whole and alone")


if __name__ == "__main__":
    main(*sys.argv[1:])
