"""Small collections for tests, and ways of looking at what was built from them."""

import csv
import io
import shutil
from pathlib import Path

import numpy as np
import soundfile
import yaml

from corpus.release.reader import open_release

RATE = 16000
PATTERN = "{label}/{speaker}_NO_{take}.flac"


def copy_digits(data, folder, speakers=range(1, 6), labels=("one", "six"), takes=(1,)):
    """Real clips, laid out as PATTERN says. Returns their paths."""
    copied = []
    for label in labels:
        (folder / label).mkdir(parents=True, exist_ok=True)
        for speaker in speakers:
            for take in takes:
                name = f"{label}/{speaker:08d}_NO_{take:02d}.flac"
                copied.append(Path(shutil.copyfile(data / "speech-commands-digits" / name, folder / name)))
    return copied


def digit(data, label="six", speaker=1, take=1):
    path = data / "speech-commands-digits" / label / f"{speaker:08d}_NO_{take:02d}.flac"
    return soundfile.read(path, dtype="float32")[0]


def write_recipe(folder, source=None, **settings):
    """A recipe for `folder`/clips. It makes no copies unless asked to."""
    source = {"path": "clips", "pattern": PATTERN} if source is None else source
    recipe = {"name": "test", "sources": [source], "augment": False} | settings
    (folder / "recipe.yaml").write_text(yaml.safe_dump(recipe, allow_unicode=True), "utf-8")
    return folder / "recipe.yaml"


def rows_of(path):
    """A release's rows by id, as stored, each with its split."""
    release = open_release(path)
    return {row["id"]: row | {"split": shard.split} for shard in release.shards() for row in release.rows(shard)}


def sound_of(row):
    return soundfile.read(io.BytesIO(row["audio"]["bytes"]), dtype="float32")[0]


def notices(out, name="rejected"):
    """Each source's reason, or its flag."""
    with (out / "private" / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return {source: kind for source, kind, _ in list(csv.reader(file))[1:]}


def tone(hz, seconds=1.0, amplitude=0.3, rate=RATE):
    return (amplitude * np.sin(2 * np.pi * hz * np.arange(round(seconds * rate)) / rate)).astype(np.float32)


def hiss(seconds=1.0, amplitude=0.01, seed=0, rate=RATE):
    return (amplitude * np.random.default_rng(seed).standard_normal(round(seconds * rate))).astype(np.float32)
