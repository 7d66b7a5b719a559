"""Errors and speed of draft transcripts, beside the transformers pipeline on the same clips and one thread.

python -m benchmarks.transcription [--model openai/whisper-base] [--half held-out] [--rival-every N]

The pipeline is slow: --rival-every 4 gives it every fourth clip, and 0 none.
"""

import argparse
import time

import numpy as np
from rapidfuzz.distance import Levenshtein

from benchmarks.material import RATE, noises
from benchmarks.sentences import Sentence, sentences
from corpus.text import fold
from corpus.transcribe.recognise import recognise
from schemas.listening import Transcribe


def error_rates(spoken: list[Sentence], drafts: list[str]) -> str:
    rates = []
    for profile in ("lenient", "plain"):
        pairs = [(fold(s.text, profile), fold(draft, profile)) for s, draft in zip(spoken, drafts, strict=True)]
        wer, cer = (
            sum(Levenshtein.distance(units(a), units(b)) for a, b in pairs) / sum(len(units(a)) for a, _ in pairs)
            for units in (str.split, str)
        )
        rates.append(f"{profile} WER {wer:.1%}, CER {cer:.1%}")
    return "; ".join(rates)


def no_speech() -> list[np.ndarray]:
    """Twenty inputs: silence, a hum, a tone, clicks, and four noises at four lengths and levels."""
    seconds = np.arange(5 * RATE) / RATE
    clicks = (np.arange(5 * RATE) % 7000 < 20) * 0.5
    made = [
        0 * seconds,
        0.1 * np.sign(np.sin(2 * np.pi * 50 * seconds)),
        0.3 * np.sin(2 * np.pi * 440 * seconds),
        clicks,
    ]
    sizes = ((1, 0.001), (3, 0.01), (10, 0.1), (30, 0.2))
    heard = [np.resize(noise, n * RATE) * level / noise.std() for noise in noises().values() for n, level in sizes]
    return [sound.astype(np.float32) for sound in made + heard]


def ours(spoken: list[Sentence], settings: Transcribe) -> tuple[list[str], float]:
    began = time.process_time()
    return [heard.text for heard in recognise([s.samples for s in spoken], settings)], time.process_time() - began


def rival(spoken: list[Sentence], model: str) -> tuple[list[str], float]:
    import torch
    import transformers

    torch.set_num_threads(1)
    transformers.logging.set_verbosity_error()
    pipeline = transformers.pipeline("automatic-speech-recognition", model, device="cpu")
    began = time.process_time()
    found = pipeline([s.samples for s in spoken], generate_kwargs={"language": "arabic", "task": "transcribe"})
    return [one["text"] for one in found], time.process_time() - began


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--model", default="openai/whisper-base")
    parser.add_argument("--half", default="all", choices=("all", "development", "held-out"))
    parser.add_argument("--rival-every", type=int, default=1)
    options = parser.parse_args()
    settings, spoken = Transcribe(model=options.model, device="cpu"), sentences(options.half)
    silent = recognise(no_speech(), settings)  # which also loads the model, before any clock starts
    print(f"{sum(bool(heard.text) for heard in silent)} of {len(silent)} inputs without speech gave a text")

    def report(name: str, clips: list[Sentence], drafts: list[str], spent: float) -> float:
        cost = spent * RATE / sum(len(sentence.samples) for sentence in clips)
        print(f"{name}, {len(clips)} clips: {error_rates(clips, drafts)}; {cost:.3f} CPU s a second", flush=True)
        return cost

    cost = report("aswat", spoken, *ours(spoken, settings))
    if options.rival_every:
        shared = spoken[:: options.rival_every]
        cost = cost if options.rival_every == 1 else report("aswat", shared, *ours(shared, settings))
        print(f"{report('transformers', shared, *rival(shared, options.model)) / cost:.1f} times the speed")


if __name__ == "__main__":
    main()
