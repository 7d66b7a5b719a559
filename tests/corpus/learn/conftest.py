import shutil

import pytest
import torch

import corpus
from corpus import learn

QUICK = ["training={epochs: 1, min_steps: 90, batch_size: 16, checks: 3}", "network={stem: 4, width: 32}"]

RECIPE = """
name: three-digits
sources: [{path: clips, pattern: "{label}/{speaker}_NO_{take}.flac"}]
speakers: speakers.csv
labels: {two: اِثْنَان, five: خَمْسَة, six: "سِتَّة"}
augment: {time_stretch: [0.81]}
splits: {train: [00000001, 00000005, 00000006, 00000009], validation: [00000002], test: [00000003, 00000004]}
"""


@pytest.fixture(scope="package", autouse=True)
def one_thread():
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(before)


@pytest.fixture(scope="package")
def digits(data, tmp_path_factory):
    """A release of 3 words by 7 speakers, 4 takes each. The speakers' dialects are made up."""
    folder = tmp_path_factory.mktemp("digits")
    for word in ("two", "five", "six"):
        (folder / "clips" / word).mkdir(parents=True)
        for path in (data / "speech-commands-digits" / word).glob("0000000[1-69]_NO_0[1-4].flac"):
            shutil.copy(path, folder / "clips" / word)
    rows = [f"{number:08},{('iraqi', 'egyptian')[number % 2]}" for number in (1, 2, 3, 4, 5, 6, 9)]
    (folder / "speakers.csv").write_text("\n".join(["speaker,dialect", *rows]))
    (folder / "recipe.yaml").write_text(RECIPE, "utf-8")
    corpus.build(folder / "recipe.yaml", out=folder / "out", workers=1)
    return folder / "out"


@pytest.fixture(scope="package")
def quick():
    return learn.load_experiment(changes=QUICK)


@pytest.fixture(scope="package")
def run(digits, quick, tmp_path_factory):
    return learn.train(digits, quick, run=tmp_path_factory.mktemp("run"))
