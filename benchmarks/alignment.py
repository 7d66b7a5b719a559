"""How many sentences of an untimed text a build places whole and alone, and how many clips get a wrong text.

python -m benchmarks.alignment [CASE...] [--model M] [--half H] [--seed N] [--recordings N] [--commands FOLDER]

The cases are long, short, noisy, faulty, faulty-short, prompts, ten-minutes and hour. FOLDER is `dataset` of Arabic
Speech Commands; with it the prompts are all 40 words, and without it the digits.

A sentence is whole and alone if its clip holds its speech and none of its neighbours', to within 50 ms.
"""

import argparse
import csv
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import soundfile
import yaml

import corpus
from benchmarks.commands import ASWAT, Timed, timed
from benchmarks.material import RATE, SPEAKERS, data_folder, noises, read, spoken_part, with_noise
from benchmarks.sentences import Sentence, join, sentences
from corpus.files import sha256_of

LONG, SHORT = ((0.3, 1), False), ((0.05, 0.25), True)  # the pauses, and whether the clips are trimmed
_SECONDS = {"ten-minutes": 600, "hour": 3600}
_NOISY_SNR_DB = 10
_EXACT_SECONDS, _WORD_SECONDS = 0.05, 0.25  # a clip that is off by more than a short word has a wrong text


def built(folder: Path, model: str, **more: object) -> tuple[list[dict], Timed]:
    recipe = {
        "name": "talk",
        "sources": ["talk"],
        "augment": False,
        "splits": {"train": 1},
        "limits": {"max_shrink": 1},
    }
    (folder / "recipe.yaml").write_text(
        yaml.safe_dump(recipe | {"transcribe": {"model": model}} | more, sort_keys=False)
    )
    cost = timed(ASWAT, "build", folder / "recipe.yaml", "--out", folder / "out", "--untracked", "--workers", 1)
    return list(corpus.stream(folder / "out", columns=["start", "end", "text", "recording_id"])), cost


def holds_just(row: dict, spoken: list[Sentence], times: list[tuple[float, float]], slack: float) -> bool:
    touched = [i for i, (start, end) in enumerate(times) if start + slack < row["end"] and row["start"] < end - slack]
    if len(touched) != 1 or spoken[touched[0]].text.split() != row["text"].split():
        return False
    start, end = times[touched[0]]
    return row["start"] <= start + slack and end - slack <= row["end"]


def texts(spoken: list[Sentence], unsaid: list[Sentence], rng: np.random.Generator) -> Iterator[list[str]]:
    """The true text; or three in which a tenth of the sentences is missing, and a tenth was never said."""
    for _ in range(3 if unsaid else 1):
        lines = [sentence.text for sentence in spoken]
        for _ in unsaid:
            del lines[rng.integers(len(lines))]
        for sentence in unsaid:
            lines.insert(rng.integers(len(lines) + 1), sentence.text)
        yield lines


def record(path: Path, case: str, half: str, seed: int) -> tuple[list[Sentence], list[Sentence], list]:
    """The sentences that are spoken, others that are not, and the times of the first."""
    rng, pool = np.random.default_rng(seed), sentences(half)
    spoken = [pool[index] for index in rng.permutation(len(pool))]
    while sum(len(sentence.samples) / RATE + 0.65 for sentence in spoken) < _SECONDS.get(case, 0):
        spoken.append(pool[rng.integers(len(pool))])
    unsaid = spoken[-len(spoken) // 11 :] if case.startswith("faulty") else []
    spoken = spoken[: len(spoken) - len(unsaid)]
    sound, times = join(spoken, *(SHORT if case.endswith("short") else LONG), rng)
    if case == "noisy":
        sound = with_noise(sound, 0.05**2, noises()["washing_machine"], _NOISY_SNR_DB, rng)
    soundfile.write(path, sound, RATE)
    return spoken, unsaid, times


def align(case: str, folder: Path, options: argparse.Namespace) -> None:
    counts, costs, minutes = np.zeros(4, int), [], 0.0
    for seed in range(options.seed, options.seed + (1 if case in _SECONDS else options.recordings)):
        with ProcessPoolExecutor(1) as apart:  # a build would inherit this process's peak of memory
            spoken, unsaid, times = apart.submit(
                record, folder / "talk" / "talk.flac", case, options.half, seed
            ).result()
        for lines in texts(spoken, unsaid, np.random.default_rng(seed)):
            (folder / "talk" / "talk.txt").write_text("\n".join(lines), "utf-8")
            rows, cost = built(folder, options.model)
            costs.append(cost)
            minutes += times[-1][1] / 60
            exact, right = (sum(holds_just(r, spoken, times, s) for r in rows) for s in (_EXACT_SECONDS, _WORD_SECONDS))
            counts += sum(line not in {s.text for s in unsaid} for line in lines), exact, len(rows), len(rows) - right
    said, exact, published, wrong = counts
    print(
        f"{case}: {exact / said:.1%} of {said} sentences whole and alone; {wrong} of {published} clips with a wrong"
        f" text; {minutes:.1f} min took {sum(cost.cpu_seconds for cost in costs):.0f} s of CPU, and at most"
        f" {max(cost.megabytes for cost in costs):.0f} MB",
        flush=True,
    )


def session(speaker: int, words: dict[str, str], commands: Path, rng: np.random.Generator) -> list[Sentence]:
    """The words in order, each from one to three times."""
    takes = {label: sorted(commands.glob(f"{label}/{speaker:08d}_*"))[: rng.integers(1, 4)] for label in words}
    clips = [(words[label], read(path)) for label, paths in takes.items() for path in paths]
    return [Sentence(text, "", clip, spoken_part(clip)) for text, clip in clips]


def prompts(folder: Path, options: argparse.Namespace) -> None:
    rng, sessions = np.random.default_rng(options.seed), {}
    commands = options.commands or data_folder() / "speech-commands-digits"
    with (data_folder() / "text" / "speech-commands-keywords.tsv").open(encoding="utf-8") as file:
        listed = csv.DictReader(file, delimiter="\t")
        words = {row["label"]: row["text"] for row in listed if (commands / row["label"]).is_dir()}
    for speaker in SPEAKERS["validation" if options.half == "development" else "test"]:
        spoken = session(speaker, words, commands, rng)
        sound, times = join(spoken, *LONG, rng)
        soundfile.write(folder / "talk" / f"{speaker}.wav", sound, RATE)
        sessions[sha256_of(folder / "talk" / f"{speaker}.wav")[:16]] = spoken, times
    rows, _ = built(folder, options.model, sources=[{"path": "talk", "segment": "prompts"}], labels=words)
    right = sum(holds_just(row, *sessions[row["recording_id"]], 0.1) for row in rows)
    takes = sum(len(spoken) for spoken, _ in sessions.values())
    print(
        f"{len(words)} prompts: {right / takes:.1%} of {takes} takes labelled rightly; {len(rows) - right} of"
        f" {len(rows)} clips wrong",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("cases", nargs="*", default=["long", "short", "faulty", "faulty-short", "prompts"])
    parser.add_argument("--model", default="openai/whisper-base")
    parser.add_argument("--half", default="held-out", choices=("all", "development", "held-out"))
    parser.add_argument("--seed", type=int, default=300)
    parser.add_argument("--recordings", type=int, default=2, help="each with its own order, pauses and levels")
    parser.add_argument("--commands", type=Path)
    options = parser.parse_args()
    for case in options.cases:
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch, "talk").mkdir()
            prompts(Path(scratch), options) if case == "prompts" else align(case, Path(scratch), options)


if __name__ == "__main__":
    main()
