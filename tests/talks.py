"""Long recordings joined from public speech, for the tests of the models that listen."""

import os

import numpy as np
import soundfile

import corpus
from benchmarks.material import RATE, digit_paths, read, spoken_part
from benchmarks.sentences import Sentence, join, sentences
from tests.support import rows_of, write_recipe

TINY = "openai/whisper-tiny"
# Read clearly enough for the smallest Whisper.
_CLEAR = ("من اخترع", "متى تلعب", "من الممكن", "شكلك", "أود الدراسة", "أؤكد لك", "كان المنظر", "أعجبتني")


def clear_sentences():
    return [next(sentence for sentence in sentences("development") if sentence.text.startswith(s)) for s in _CLEAR]


def word(speaker, label, take=1, text=""):
    clip = read([path for path in digit_paths(speaker) if path.parent.name == label][take - 1])
    return Sentence(text, str(speaker), clip, spoken_part(clip))


def turn(speaker, take):
    """Five digits with no pause between them."""
    words = [word(speaker, label, take) for label in ("one", "three", "four", "eight", "seven")]
    sound = np.concatenate([one.samples[slice(*one.speech)] for one in words])
    return Sentence("", str(speaker), sound, (0, len(sound)))


def write_talk(path, spoken, pauses=(0.5, 0.9), seed=0):
    """Returns the seconds of each sentence's speech."""
    sound, times = join(spoken, pauses, True, np.random.default_rng(seed))
    path.parent.mkdir(exist_ok=True)
    soundfile.write(path, sound, RATE)
    return times


def build(folder, source="talks", **settings):
    """The summary, the rows in order of time, and the steps that had anything to do."""
    recipe = write_recipe(folder, source, **{"splits": {"train": 1}, "limits": {"max_shrink": 1}} | settings)
    steps = set()
    summary = corpus.build(recipe, folder / "out", workers=1, progress=lambda step, *_: steps.add(step))
    return summary, sorted(rows_of(folder / "out").values(), key=lambda row: (row["recording_id"], row["start"])), steps


def spoken_in(row, times):
    """The indexes of the sentences that a clip holds more than an edge of."""
    return [i for i, (start, end) in enumerate(times) if start + 0.15 < row["end"] and row["start"] < end - 0.15]


def process_id(_):
    """A job for a worker, which must be able to import it."""
    return os.getpid()
