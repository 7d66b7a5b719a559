"""How many sentences of an untimed text a build places whole and alone, and how many clips get a wrong text.

python -m benchmarks.alignment [long] [short] [faulty] [faulty-short] [prompts] [hour] [--model M] [--half H] [--seed N]

A sentence is whole and alone if its clip holds its speech and none of its neighbours', to within 50 ms.
"""

import argparse
import resource
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soundfile
import yaml

import corpus
from benchmarks.material import RATE, SPEAKERS, digit_paths, read, spoken_part
from benchmarks.sentences import Sentence, join, sentences
from corpus.files import sha256_of

LONG, SHORT = ((0.3, 1), False), ((0.05, 0.25), True)  # the pauses, and whether the clips are trimmed
DIGITS = dict(
    zip(
        ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"],
        ["صفر", "واحد", "اثنان", "ثلاثة", "أربعة", "خمسة", "ستة", "سبعة", "ثمانية", "تسعة"],
        strict=True,
    )
)
_EXACT_SECONDS, _WORD_SECONDS = 0.05, 0.25  # a clip that is off by more than a short word has a wrong text


def built(folder: Path, model: str, **more: object) -> list[dict]:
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
    corpus.build(folder / "recipe.yaml", folder / "out", workers=1)
    return list(corpus.stream(folder / "out", columns=["start", "end", "text", "recording_id"]))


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


def align(case: str, folder: Path, options: argparse.Namespace) -> None:
    rng, pool = np.random.default_rng(options.seed), sentences(options.half)
    spoken = [pool[index] for index in rng.permutation(len(pool))]
    while case == "hour" and sum(len(sentence.samples) / RATE + 0.65 for sentence in spoken) < 3600:
        spoken.append(pool[rng.integers(len(pool))])
    unsaid = spoken[-len(spoken) // 11 :] if case.startswith("faulty") else []
    spoken = spoken[: len(spoken) - len(unsaid)]
    sound, times = join(spoken, *(SHORT if case.endswith("short") else LONG), rng)
    soundfile.write(folder / "talk" / "talk.flac", sound, RATE)
    counts, began = np.zeros(4, int), (time.perf_counter(), _cpu_seconds())
    for lines in texts(spoken, unsaid, rng):
        (folder / "talk" / "talk.txt").write_text("\n".join(lines), "utf-8")
        rows = built(folder, options.model)
        exact, right = (sum(holds_just(r, spoken, times, s) for r in rows) for s in (_EXACT_SECONDS, _WORD_SECONDS))
        counts += (
            len(set(lines) - {s.text for s in unsaid}) if unsaid else len(lines),
            exact,
            len(rows),
            len(rows) - right,
        )
    said, exact, published, wrong = counts
    print(
        f"{case}: {exact / said:.1%} of {said} sentences whole and alone; {wrong} of {published} clips with a wrong"
        f" text; {len(sound) / RATE / 60:.1f} min took {time.perf_counter() - began[0]:.0f} s"
        f" ({_cpu_seconds() - began[1]:.0f} s of CPU), and a worker"
        f" {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024:.0f} MB at most",
        flush=True,
    )


def session(speaker: int, rng: np.random.Generator) -> list[Sentence]:
    """The digits in order, each from one to three times."""
    paths = [
        [path for path in digit_paths(speaker) if path.parent.name == label][: rng.integers(1, 4)] for label in DIGITS
    ]
    clips = [(DIGITS[path.parent.name], read(path)) for takes in paths for path in takes]
    return [Sentence(text, "", clip, spoken_part(clip)) for text, clip in clips]


def prompts(folder: Path, options: argparse.Namespace) -> None:
    rng, sessions = np.random.default_rng(options.seed), {}
    for speaker in SPEAKERS["validation" if options.half == "development" else "test"]:
        spoken = session(speaker, rng)
        sound, times = join(spoken, *LONG, rng)
        soundfile.write(folder / "talk" / f"{speaker}.wav", sound, RATE)
        sessions[sha256_of(folder / "talk" / f"{speaker}.wav")[:16]] = spoken, times
    rows = built(folder, options.model, sources=[{"path": "talk", "segment": "prompts"}], labels=DIGITS)
    right = sum(holds_just(row, *sessions[row["recording_id"]], 0.1) for row in rows)
    takes = sum(len(spoken) for spoken, _ in sessions.values())
    wrong = len(rows) - right
    print(f"prompts: {right / takes:.1%} of {takes} takes labelled rightly; {wrong} of {len(rows)} clips wrong")


def _cpu_seconds() -> float:
    return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("cases", nargs="*", default=["long", "short", "faulty", "faulty-short", "prompts"])
    parser.add_argument("--model", default="openai/whisper-base")
    parser.add_argument("--half", default="held-out", choices=("all", "development", "held-out"))
    parser.add_argument("--seed", type=int, default=100)
    options = parser.parse_args()
    for case in options.cases:
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch, "talk").mkdir()
            prompts(Path(scratch), options) if case == "prompts" else align(case, Path(scratch), options)


if __name__ == "__main__":
    main()
