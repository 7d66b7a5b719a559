"""How much speech goes to the right speaker, when their number is not given.

python -m benchmarks.speakers [--model ENCODER.onnx] [--meetings FOLDER] [--development] [--encoders]

FOLDER is tests/data of GitHub's pyannote/pyannote-audio: excerpts of AMI meetings, with RTTM files.
--encoders compares ways of describing a voice instead, by their equal error rate on pairs of phrases.
"""

import argparse
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soundfile
import yaml
from scipy.optimize import linear_sum_assignment

import corpus
from benchmarks.material import RATE, SPEAKERS, digit_paths, read, spoken_part
from benchmarks.sentences import Sentence, join, sentences
from corpus.files import sha256_of
from corpus.voices.clusters import squared_distances
from corpus.voices.encoders import embed
from corpus.voices.timbre import Timbres, with_timbre

Spoken = list[tuple[float, float, str]]
_PAUSES, _QUICK_PAUSES = (0.1, 0.6), (0.05, 0.25)


def conversations(development: bool) -> Iterator[tuple[str, np.ndarray, Spoken]]:
    """Only seven of Common Voice's speakers have three sentences or more, so the two sets differ in seed alone."""
    rng = np.random.default_rng(1 if development else 200)
    readers = defaultdict(list)
    for sentence in sentences():
        readers[sentence.speaker].append(sentence)
    prolific = [own for own in readers.values() if len(own) >= 3]
    counters = [n for n in range(1, 31) if (n in SPEAKERS["test"]) != development]
    for count in (1, 2, 3, 4) * 10:
        cast = [prolific[index] for index in rng.choice(len(prolific), count, replace=False)]
        cast = [[[own[i]] for i in rng.permutation(len(own))[:5]] for own in cast]
        yield "sentences", *_in_turn(cast, rng, _PAUSES, False)
        yield "quick sentences", *_in_turn(cast, rng, _QUICK_PAUSES, True)
        cast = [_digit_turns(speaker, rng) for speaker in rng.choice(counters, count, replace=False)]
        yield "digits", *_in_turn(cast, rng, _PAUSES, True)


def _digit_turns(speaker: int, rng: np.random.Generator) -> list[list[Sentence]]:
    clips = [read(path) for path in rng.permutation(digit_paths(speaker))[:24]]
    words = [Sentence("", str(speaker), clip, spoken_part(clip)) for clip in clips]
    return [words[first : first + rng.integers(4, 9)] for first in (0, 8, 16)]


def _in_turn(
    cast: list[list[list[Sentence]]], rng: np.random.Generator, pauses: tuple[float, float], trimmed: bool
) -> tuple[np.ndarray, Spoken]:
    rounds = ([cast[i][n] for i in rng.permutation(len(cast)) if n < len(cast[i])] for n in range(5))
    spoken = [sentence for turns in rounds for turn in turns for sentence in turn]
    sound, times = join(spoken, pauses, trimmed, rng)
    return sound, [(*span, sentence.speaker) for span, sentence in zip(times, spoken, strict=True)]


def meetings(folder: Path) -> Iterator[tuple[str, np.ndarray, Spoken]]:
    spoken = defaultdict(list)
    for rttm in sorted(folder.glob("debug.*.rttm")):
        for _, name, _, start, length, _, _, speaker, *_ in map(str.split, rttm.read_text("utf-8").splitlines()):
            spoken[name].append((float(start), float(start) + float(length), speaker))
    files = {path.stem.replace("ñ", "n"): path for path in folder.glob("*.wav")}  # one is misspelt on purpose
    return (("meetings", read(files[name]), turns) for name, turns in spoken.items())


def errors(truth: Spoken, found: Spoken) -> np.ndarray:
    """Seconds of speech, of it that went to the right speaker, that was missed, and of false speech. No collar."""
    times = np.arange(0, max(end for _, end, _ in truth + found), 0.01)

    def activity(spoken: Spoken) -> np.ndarray:
        active = defaultdict(lambda: np.zeros(len(times), int))
        for start, end, speaker in spoken:
            active[speaker] |= (times >= start) & (times < end)
        return np.array(list(active.values()) or [np.zeros(len(times), int)])

    true, said = activity(truth), activity(found)
    shared, surplus = true @ said.T, true.sum(axis=0) - said.sum(axis=0)
    right = shared[linear_sum_assignment(shared, maximize=True)].sum()
    return np.array([true.sum(), right, surplus.clip(0).sum(), (-surplus).clip(0).sum()]) / 100


def compare_encoders(model: str) -> None:
    rng = np.random.default_rng(100)
    turns = [[sentence] for sentence in sentences()], [t for n in range(1, 31) for t in _digit_turns(n, rng)]
    for kind, phrases in zip(("sentences", "digits"), turns, strict=True):
        clips = [join(phrase, (0, 0), True, rng)[0][: -RATE // 2][: 10 * RATE] for phrase in phrases]
        timbres = Timbres()
        for clip in clips:
            timbres.add(clip)
        vectors = {"timbre": timbres.vectors(), model: embed(clips, model)}
        vectors[f"{model} and timbre"] = with_timbre(vectors[model], timbres)
        speakers = np.array([phrase[0].speaker for phrase in phrases])
        print(kind, *(f"{name} {_equal_error_rate(own, speakers):.1%}" for name, own in vectors.items()), sep="; ")


def _equal_error_rate(vectors: np.ndarray, speakers: np.ndarray) -> float:
    one, other = np.triu_indices(len(vectors), 1)
    same = (speakers[one] == speakers[other])[np.argsort(squared_distances(vectors, vectors)[one, other])]
    missed, false = 1 - np.cumsum(same) / same.sum(), np.cumsum(~same) / (~same).sum()
    return float(missed[np.argmin(abs(missed - false))])


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--model", default="ge2e")
    parser.add_argument("--meetings", type=Path)
    parser.add_argument("--development", action="store_true")
    parser.add_argument("--encoders", action="store_true")
    options = parser.parse_args()
    if options.encoders:
        compare_encoders(options.model)
        return
    recordings = [*conversations(options.development), *(meetings(options.meetings) if options.meetings else ())]
    with tempfile.TemporaryDirectory() as scratch:
        folder, truths, found = Path(scratch), {}, defaultdict(list)
        (folder / "talks").mkdir()
        for number, (kind, sound, truth) in enumerate(recordings):
            soundfile.write(folder / "talks" / f"{number}.wav", sound, RATE)
            truths[sha256_of(folder / "talks" / f"{number}.wav")[:16]] = kind, truth
        recipe = {"name": "talks", "sources": ["talks"], "augment": False, "voices": {"model": options.model}}
        (folder / "recipe.yaml").write_text(yaml.safe_dump(recipe | {"audio": {"denoise": "never"}}))
        corpus.build(folder / "recipe.yaml", folder / "out", workers=1)
        for row in corpus.stream(folder / "out", columns=["recording_id", "start", "end", "speaker_id"]):
            if row["speaker_id"]:
                found[row["recording_id"]].append((row["start"], row["end"], row["speaker_id"]))
    results = defaultdict(list)
    for name, (kind, truth) in truths.items():
        counts = [len({speaker for *_, speaker in spoken}) for spoken in (truth, found[name])]
        group = kind if kind == "meetings" else f"{kind}, {'2 to 4 speakers' if counts[0] > 1 else '1 speaker'}"
        results[group].append([*errors(truth, found[name]), counts[0] == counts[1]])
    for group, rows in sorted(results.items()):
        speech, right, missed, false, counted = np.sum(rows, axis=0)
        print(
            f"{group:32} right speaker {right / speech:.1%}, wrong {1 - (right + missed) / speech:.1%},"
            f" missed {missed / speech:.1%}; speakers counted rightly in {counted:.0f} of {len(rows)}"
            + (f"; DER {1 + (false - right) / speech:.1%}" if group == "meetings" else "")
        )


if __name__ == "__main__":
    main()
