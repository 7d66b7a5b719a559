"""Building small corpora, and deciding on their clips as the review page does."""

import numpy as np
import soundfile

import corpus
from corpus.audit.review.desk import Answer, Desk
from corpus.release.folder import CorpusFolder
from corpus.release.notices import read_notices
from tests.support import RATE, digit, hiss, rows_of, write_recipe

WORDS = {"one": "واحد", "six": "ستة"}
SCRIPT = "<script>window.hacked = 1</script><img src=x onerror='window.hacked = 1'>"


def build(folder, source=None, **settings):
    """Returns the rows by their place, as flagged.csv names it."""
    corpus.build(write_recipe(folder, source, **settings), folder / "out", workers=1)
    return published(folder)


def published(folder):
    rows = rows_of(folder / "out")
    return {clip.place: rows[clip.id] for clip in desk(folder).edition.clips}


def desk(folder):
    return Desk(CorpusFolder(folder / "out"))


def decide(folder, row, verdict="accept", **changes):
    return desk(folder).decide(Answer(row["id"], verdict, **changes))


def flags(folder):
    return read_notices(folder / "out/private/flagged.csv")


def place(label, speaker, take=1):
    return f"clips/{label}/{speaker:08d}_NO_{take:02d}.flac"


def write_talk(data, path, pauses=(0.6, 2, 2)):
    """Four words in one recording, with these seconds of quiet between their files."""
    words = [digit(data, label, speaker=3) for label in ("one", "six", "seven", "nine")]
    parts = [
        part for word, pause in zip(words, (*pauses, 1), strict=True) for part in (word, np.zeros(int(pause * RATE)))
    ]
    talk = np.concatenate(parts)
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, talk + hiss(len(talk) / RATE, 0.0005), RATE)
