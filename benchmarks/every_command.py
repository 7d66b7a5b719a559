"""The commands of a corpus's life on small and large collections, and builds of other kinds of input.

python -m benchmarks.every_command [sizes] [inputs] [--clips 100 12000 120000]

Large collections are the digit clips over and over, each time with other faint noise and as other speakers.
"""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

import numpy as np
import soundfile

from benchmarks.commands import ASWAT, EVERYTHING, Timed, timed, write_recipe
from benchmarks.material import RATE, data_folder, read, write_long_recording

BUILD = "build recipe.yaml --out out --untracked"
STREAM = "import corpus; sum(1 for _ in corpus.stream('out'))"


def write_clips(folder: Path, numbers: range) -> None:
    paths = sorted((data_folder() / "speech-commands-digits").glob("*/*"), key=lambda path: path.stem[-2:])
    for number in numbers:
        round_, index = divmod(number, len(paths))
        path, rng = paths[index], np.random.default_rng(number)
        sound = soundfile.read(path, dtype="int16")[0] // 2
        (folder / path.parent.name).mkdir(parents=True, exist_ok=True)
        noisy = sound + rng.integers(-1, 2, len(sound), np.int16)
        soundfile.write(folder / path.parent.name / f"{round_}x{path.stem}.wav", noisy, RATE)


def life_of_a_corpus(clips: int, folder: Path) -> Iterator[tuple[str, Timed]]:
    def aswat(command: str) -> Timed:
        return timed(ASWAT, *command.split(), folder=folder)

    write_clips(folder / "clips", range(clips))
    settings = {"augment": False, "labels": {"one": "واحد", "six": "ستة"}}
    write_recipe(folder / "recipe.yaml", folder / "clips", settings, pattern="{label}/{speaker}_NO_{take}.wav")
    yield "`--help`", aswat("--help")
    yield "`build --untracked`, no copies", aswat(BUILD)
    yield "the same, unchanged", aswat(BUILD)
    write_clips(folder / "clips", range(clips, clips + clips // 100))
    yield "the same, with 1% more", aswat(BUILD)
    for command in ("versions out", "diff out v1 v2", "verify out", "report out", "text lexicon out"):
        yield f"`{command.partition(' out')[0]}`", aswat(command)
    yield "`export --format lhotse`", aswat("export out --format lhotse --to export")
    shutil.rmtree(folder / "export")
    yield "`corpus.stream`", timed(sys.executable, "-c", STREAM, folder=folder)
    yield "`forget`", aswat("forget out --speaker speaker_0001 --yes")
    yield "`prune`", aswat("prune out --keep 1 --yes")
    yield "`init`", aswat("init clips")


def sizes(counts: list[int]) -> None:
    table: dict[str, list[str]] = {}
    for count in counts:
        with tempfile.TemporaryDirectory() as folder:
            for name, done in life_of_a_corpus(count, Path(folder)):
                table.setdefault(name, []).append(f"{done.seconds:.2f} s, {done.megabytes:,.0f} MB")
                print(count, name, table[name][-1], f"{done.cpu_seconds:.1f} CPU s", file=sys.stderr, flush=True)
    print("| Command | " + " | ".join(f"{count:,} clips" for count in counts) + " |\n|---" + "|---" * len(counts) + "|")
    for name, cells in table.items():
        print(f"| {name} | {' | '.join(cells)} |")


def other_inputs(folder: Path) -> Iterator[tuple[str, float, Path]]:
    """Each kind's name, its seconds of sound, and its folder."""
    write_long_recording(talk := folder / "talk.flac", 1)
    for suffix in ("mp3", "m4a"):
        (kind := folder / suffix).mkdir()
        pieces = ("-f", "segment", "-segment_time", 300, "-reset_timestamps", 1)
        quick = ("-compression_level", 9) if suffix == "mp3" else ("-aac_coder", "fast")
        timed("ffmpeg", "-i", talk, "-ar", 48000, "-ac", 2, *quick, *pieces, kind / f"%d.{suffix}")
        yield f"1 hour of 48 kHz stereo {suffix}, in 5-minute files", 3600, kind
    (kind := folder / "long").mkdir()
    write_long_recording(kind / "talk.flac", 10)
    yield "one FLAC file of 10 hours", 36000, kind

    (kind := folder / "sentences").mkdir()
    words, rng = (data_folder() / "common-voice-ar" / "validated.tsv").read_text("utf-8"), np.random.default_rng(0)
    vocabulary = [word for word in words.split() if not word.isascii()]
    sentences = [read(path) for path in sorted((data_folder() / "common-voice-ar" / "clips").iterdir())]
    seconds = 0.0
    for number, sound in zip(range(2000), cycle(sentences)):
        soundfile.write(kind / f"{number}.wav", sound * rng.uniform(0.3, 0.9), RATE)
        (kind / f"{number}.txt").write_text(" ".join(rng.choice(vocabulary, 6)), "utf-8")
        seconds += len(sound) / RATE
    yield "2,000 sentences whose text never repeats", seconds, kind


def inputs() -> None:
    print("| Input | Time | Times real time | CPU per second of input | Peak memory |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for name, seconds, recordings in other_inputs(Path(scratch)):
            write_recipe(Path(scratch, "recipe.yaml"), recordings, EVERYTHING)
            done = timed(ASWAT, *BUILD.split(), folder=Path(scratch))
            cost = f"{seconds / done.seconds:.0f} | {1000 * done.cpu_seconds / seconds:.1f} ms"
            print(f"| {name} | {done.seconds:.1f} s | {cost} | {done.megabytes:.0f} MB |", flush=True)
            shutil.rmtree(Path(scratch, "out"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=["sizes", "inputs"])
    parser.add_argument("--clips", nargs="+", type=int, default=[100, 12_000, 120_000])
    options = parser.parse_args()
    if "sizes" in options.tables:
        sizes(options.clips)
    if "inputs" in options.tables:
        inputs()
