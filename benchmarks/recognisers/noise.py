"""What a build's denoising and augmentation do to accuracy. Noise goes into the raw files, before any processing."""

from functools import cache
from pathlib import Path
from statistics import fmean

import numpy as np
import soundfile
import soxr

from benchmarks.material import data_folder
from benchmarks.recognisers.accuracy import SEEDS
from benchmarks.recognisers.bench import Bench
from benchmarks.recognisers.workbench import (
    OFFICIAL_SPLIT,
    digits_folder,
    header,
    row,
)
from corpus.audio.preprocess import preprocess
from corpus.features import extract
from corpus.learn.runs import Run, open_run
from schemas.processing import Audio

SNRS_DB = (None, 10, 0)
# The default model imitates noise and voices by itself, so a model that does not is measured too.
MODELS = {"default": SEEDS, "iraqi-base-cnn-lstm-small": SEEDS[:1]}


def denoising_and_augmentation(bench: Bench) -> None:
    """The rows with and without denoising share their weights, so that no luck of the seed comes between them."""
    files = {snr_db: _recordings(bench, snr_db) for snr_db in SNRS_DB}

    @cache
    def prepared(snr_db: int | None, audio: Audio) -> list[np.ndarray]:
        return [preprocess(path, audio) for path in files[snr_db]]

    def accuracy(run: Run, snr_db: int | None, denoise: str) -> float:
        audio, features = run.record.audio.model_copy(update={"denoise": denoise}), run.record.experiment.features
        clips = (extract(samples, audio.sample_rate, features) for samples in prepared(snr_db, audio))
        guesses = np.array(run.record.classes)[run.models[0].probabilities(clips).argmax(1)]
        return np.mean(guesses == [path.parent.name for path in files[snr_db]])

    header("Model", "Copies", "`denoise`", *("Clean" if snr_db is None else f"{snr_db} dB" for snr_db in SNRS_DB))
    for model, seeds in MODELS.items():
        for name, denoise in (("digits", "auto"), ("digits", "never"), ("digits-unaugmented", "auto")):
            runs = [open_run(bench.run(name, model, "release", seed)) for seed in seeds]
            scores = [[accuracy(run, snr_db, denoise) for run in runs] for snr_db in SNRS_DB]
            cells = [f"{fmean(s):.1%}" + f" ± {50 * np.ptp(s):.1f}" * (len(s) > 1) for s in scores]
            row(f"`{model}`", "seven" if name == "digits" else "none", denoise, *cells)


def _recordings(bench: Bench, snr_db: int | None) -> list[Path]:
    """The held-out files, with a boiler, a washing machine or white noise in turn."""
    digits = digits_folder()
    clean = sorted(path for speaker in OFFICIAL_SPLIT[bench.split] for path in digits.glob(f"*/{speaker}_*"))
    if snr_db is None:
        return clean
    rng = np.random.default_rng(0)
    recorded = [soxr.resample(*soundfile.read(path), 16000) for path in sorted((data_folder() / "noise").iterdir())]
    noises = [*recorded, rng.standard_normal(160_000)]
    noisy = [bench.work / f"noisy-{snr_db}" / path.relative_to(digits) for path in clean]
    for index, (source, target) in enumerate(zip(clean, noisy, strict=True)):
        noise = noises[index % len(noises)]
        start = rng.integers(len(noise) - 16000)
        if not target.exists():
            speech, rate = soundfile.read(source)
            piece = noise[start : start + len(speech)]
            mixed = speech + piece * speech.std() / piece.std() * 10 ** (-snr_db / 20)
            target.parent.mkdir(parents=True, exist_ok=True)
            soundfile.write(target, mixed / max(1, np.abs(mixed).max()), rate)
    return noisy
