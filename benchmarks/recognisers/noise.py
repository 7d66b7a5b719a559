"""What a build's denoising and augmentation do to accuracy. Noise goes into the raw files, before any processing."""

import json
from pathlib import Path
from statistics import fmean

import numpy as np
import soundfile
import soxr

from benchmarks.recognisers.accuracy import SEEDS
from benchmarks.recognisers.bench import OFFICIAL_SPLIT, Bench, header, row
from corpus import learn

SNRS_DB = (None, 10, 0)
# The default model imitates noise and voices by itself, so a model that does not is measured too.
MODELS = {"default": SEEDS, "iraqi-base-cnn-lstm-small": SEEDS[:2]}


def corpus_variants(bench: Bench) -> None:
    header("Model", "Corpus", *(f"{snr_db} dB" if snr_db is not None else "Clean" for snr_db in SNRS_DB))
    for model, seeds in MODELS.items():
        for name in ("digits", "digits-never-denoised", "digits-unaugmented"):
            runs = [bench.run(name, model, "release", seed) for seed in seeds]
            cells = []
            for snr_db in SNRS_DB:
                scores = [_accuracy(bench, run, snr_db) for run in runs]
                cells.append(f"{fmean(scores):.1%} ± {50 * np.ptp(scores):.1f}")
            row(f"`{model}`", name, *cells)


def _accuracy(bench: Bench, run: Path, snr_db: int | None) -> float:
    saved = run / f"raw-{bench.split}-{snr_db}.json"
    if not saved.exists():
        found = learn.predict(run, _recordings(bench, snr_db))
        saved.write_text(json.dumps(fmean(one.label == Path(one.file).parent.name for one in found)))
    return json.loads(saved.read_text())


def _recordings(bench: Bench, snr_db: int | None) -> list[Path]:
    """The held-out files, with a boiler, a washing machine or white noise in turn."""
    digits = bench.data / "speech-commands-digits"
    clean = sorted(path for speaker in OFFICIAL_SPLIT[bench.split] for path in digits.glob(f"*/{speaker}_*"))
    if snr_db is None:
        return clean
    rng = np.random.default_rng(0)
    recorded = [soxr.resample(*soundfile.read(path), 16000) for path in sorted((bench.data / "noise").iterdir())]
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
