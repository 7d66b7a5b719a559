"""What a build's noise reduction does to clean and to noisy speech, beside noisereduce at its defaults.

python -m benchmarks.denoising [validation]
"""

import sys
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path

import noisereduce
import numpy as np
import soundfile
import yaml
from pystoi import stoi

import corpus
from benchmarks.material import RATE, SPEAKERS, data_folder, digit_paths, noises, read, with_noise
from corpus.files import sha256_of

SNRS_DB = (10, 5)
NOISY_SENTENCES = 25


def si_sdr(reference: np.ndarray, estimate: np.ndarray) -> float:
    reference, estimate = (sound.astype(float) - sound.mean() for sound in (reference, estimate))
    target = reference * (reference @ estimate) / (reference @ reference)
    return 10 * np.log10(target @ target / max(np.sum((estimate - target) ** 2), 1e-20))


def sentences(split: str) -> list[np.ndarray]:
    """Every second Common Voice clip: the even ones to choose settings on, the odd ones to report."""
    paths = sorted((data_folder() / "common-voice-ar" / "clips").glob("*.mp3"))
    return [read(path) for path in paths[split == "test" :: 2]]


def speech_power(clip: np.ndarray) -> float:
    power = np.var(clip[: len(clip) // 320 * 320].reshape(-1, 320), axis=1)
    return float(power[power > power.max() / 1000].mean())


def mixtures(split: str) -> Iterator[tuple[tuple[str, int], np.ndarray, np.ndarray]]:
    rng, clean = np.random.default_rng(0), sentences(split)[:NOISY_SENTENCES]
    for name, noise in noises().items():
        for snr_db in SNRS_DB:
            for clip in clean:
                yield (name, snr_db), clip, with_noise(clip, speech_power(clip), noise, snr_db, rng)


def built(inputs: list[np.ndarray], denoiser: str = "wiener") -> list[np.ndarray]:
    """Each input as a build with the default audio settings publishes it, kept whole so that it lines up."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "all").mkdir()
        for number, sound in enumerate(inputs):
            soundfile.write(folder / "all" / f"{number}.wav", sound, RATE, "FLOAT")
        source = {"path": "all", "pattern": "{label}.wav", "segment": "never"}
        recipe = {"name": "x", "sources": [source], "augment": False, "audio": {"denoiser": denoiser}}
        (folder / "recipe.yaml").write_text(yaml.safe_dump(recipe))
        corpus.build(folder / "recipe.yaml", folder / "out")
        published = {row["recording_id"]: row["audio"] for row in corpus.stream(folder / "out")}
        return [published[sha256_of(folder / "all" / f"{number}.wav")[:16]] for number in range(len(inputs))]


def main(split: str = "test") -> None:
    warnings.simplefilter("ignore")
    words = [read(path) for speaker in SPEAKERS[split] for path in digit_paths(speaker, takes=3)]
    for name, clean in (("sentences", sentences(split)), ("digits", words)):
        ours = np.array([si_sdr(*pair) for pair in zip(clean, built(clean), strict=True)])
        theirs = np.mean([si_sdr(clip, noisereduce.reduce_noise(clip, RATE)) for clip in clean])
        print(
            f"{len(clean)} {name} with no added noise, SI-SDR: mean {ours.mean():.1f} dB,"
            f" {np.mean(ours > 35):.1%} above 35 dB; noisereduce's defaults {theirs:.1f} dB"
        )

    conditions, clean, noisy = (list(column) for column in zip(*mixtures(split), strict=True))
    outputs = {
        "input": noisy,
        "noisereduce": [noisereduce.reduce_noise(sound, RATE) for sound in noisy],
        "spectral_gate": built(noisy, "spectral_gate"),
        "wiener": built(noisy),
    }
    scores = {
        name: np.array([(si_sdr(a, b), stoi(a, b, RATE)) for a, b in zip(clean, sounds, strict=True)])
        for name, sounds in outputs.items()
    }
    print(f"\n{'SI-SDR in dB / STOI':22}" + "".join(f"{name:>16}" for name in outputs))
    for condition in [*dict.fromkeys(conditions), *(("all", snr_db) for snr_db in SNRS_DB)]:
        rows = [condition in (other, ("all", other[1])) for other in conditions]
        cells = "".join("{:8.1f} / {:.3f}".format(*score[rows].mean(axis=0)) for score in scores.values())
        print(f"{condition[0]:16}{condition[1]:3} dB{cells}")
    change = scores["wiener"][:, 1] - scores["input"][:, 1]
    print(f"STOI falls on {np.mean(change < 0):.1%} of single clips, by {max(-change.min(), 0):.3f} at most")


if __name__ == "__main__":
    main(*sys.argv[1:])
