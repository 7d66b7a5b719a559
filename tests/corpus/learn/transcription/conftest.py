import numpy as np
import pytest
import soundfile

import corpus
from corpus import learn
from tests.support import RATE, digit, write_recipe

WORDS = {"two": "اِثْنَان", "five": "خَمْسَة", "six": "سِتَّة"}
SPLITS = {"train": ["s1", "s5", "s6", "s9"], "validation": ["s2"], "test": ["s3", "s4"]}
SMALL = [
    "training={epochs: 1, min_steps: 700, batch_size: 6, checks: 2, learning_rate: 0.004}",
    "training.perturb={harmonics: 0, echo: 0, muffle: 0, min_snr_db: null, mask_bands: 0, mask_frames: 0}",
    "acoustic.encoder={stem: 4, width: 32, layers: 1}",
    "decoding.margin=12",
]


def spoken(data, labels, speaker, take):
    return np.concatenate([digit(data, label, speaker, 1 + (take + at) % 10) for at, label in enumerate(labels)])


@pytest.fixture(scope="package")
def strings(data, tmp_path_factory):
    """A release with texts and no labels: two or three real words a clip. The speakers' dialects are made up."""
    folder, rng = tmp_path_factory.mktemp("strings"), np.random.default_rng(0)
    (folder / "clips").mkdir()
    rows = ["path,speaker,dialect,text"]
    for speaker in (1, 2, 3, 4, 5, 6, 9):
        for take in range(10 if f"s{speaker}" in SPLITS["train"] else 5):
            labels = rng.choice(list(WORDS), 2 + take % 2)
            soundfile.write(folder / f"clips/{speaker}_{take}.flac", spoken(data, labels, speaker, take), RATE)
            dialect = ("msa", "iraqi")[speaker == 4]
            rows.append(f"{speaker}_{take}.flac,s{speaker},{dialect},{' '.join(map(WORDS.get, labels))}")
    (folder / "clips/clips.csv").write_text("\n".join(rows), "utf-8")
    corpus.build(write_recipe(folder, {"path": "clips"}, splits=SPLITS), out=folder / "out", workers=1)
    return folder / "out"


@pytest.fixture(scope="package")
def transcriber(strings, tmp_path_factory):
    return learn.train(
        strings, learn.load_experiment(changes=SMALL, corpus=strings), run=tmp_path_factory.mktemp("ctc")
    )
