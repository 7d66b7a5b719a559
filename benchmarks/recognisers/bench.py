"""The benchmark's corpora and runs. Each is made once, so the benchmark can be stopped and started again."""

import csv
import json
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
import yaml

import corpus
from corpus import learn
from corpus.audio.electrolarynx import electrolarynx
from schemas.experiment_results import Evaluation

HELD_OUT = {"validation": (2, 7, 8, 12, 21, 25), "test": (3, 4, 10, 14, 26, 28)}
OFFICIAL_SPLIT = {
    split: [f"{number:08}" for number in numbers]
    for split, numbers in {"train": sorted(set(range(1, 31)).difference(*HELD_OUT.values())), **HELD_OUT}.items()
}
VARIANTS = {
    "digits": {},
    "digits-unaugmented": {"augment": False},
    "words": {},
}


@dataclass(frozen=True)
class Bench:
    work: Path
    data: Path
    commands: Path | None
    letters: Path | None
    split: str

    def corpus(self, name: str) -> Path:
        out = self.work / "corpora" / name
        if not (out / "latest").exists():
            recipe = self.work / f"{name}.yaml"
            self.work.mkdir(parents=True, exist_ok=True)
            recipe.write_text(yaml.safe_dump({"name": name} | self._recipe(name), allow_unicode=True), "utf-8")
            corpus.build(recipe, out=out, workers=1)
        return out

    def run(self, name: str, model: str, protocol: str = "release", seed: int = 0, *changes: str) -> Path:
        """A finished run. Its cost.json holds the CPU time of the whole call: features, training and validation."""
        folder = self.work / "runs" / "-".join([name, model, protocol, str(seed), *changes])
        if not (folder / "cost.json").exists():
            release, started = self.corpus(name), time.process_time()
            learn.train(release, learn.load_experiment(model, protocol=protocol, changes=changes), seed, folder)
            (folder / "cost.json").write_text(json.dumps(time.process_time() - started))
        return folder

    def score(self, run: Path, on: Path | None = None) -> Evaluation:
        return learn.evaluate(run, split=self.split, on=on, noise_snrs_db=())

    def _recipe(self, name: str) -> dict:
        if name.startswith("letters"):
            folder = _given(self.letters, "--letters")
            folder = folder if name == "letters" else self._imitated(folder)
            return {"sources": [{"path": str(folder), "pattern": "{label}/{take}.wav"}], "augment": False}
        folder = _given(self.commands, "--commands") if name == "words" else self.data / "speech-commands-digits"
        with (self.data / "text" / "speech-commands-keywords.tsv").open(encoding="utf-8") as file:
            rows = csv.DictReader(file, delimiter="\t")
            labels = {row["label"]: row["text"] for row in rows if (folder / row["label"]).is_dir()}
        pattern = "{label}/{speaker}_NO_{take}." + ("wav" if name == "words" else "flac")
        source = {"path": str(folder), "pattern": pattern}
        return {"sources": [source], "labels": labels, "splits": OFFICIAL_SPLIT, **VARIANTS[name]}

    def _imitated(self, letters: Path) -> Path:
        """Every letter through a simulated electrolarynx. One pitch for all, so that duplicates stay duplicates."""
        folder = self.work / "imitated"
        for path in letters.glob("*/*.wav"):
            samples, rate = soundfile.read(path, dtype="float32")
            buzzing = electrolarynx(samples, rate, 100)
            (folder / path.parent.name).mkdir(parents=True, exist_ok=True)
            soundfile.write(folder / path.relative_to(letters), buzzing / max(1, np.abs(buzzing).max()), rate)
        return folder


def cpu_seconds(run: Path) -> float:
    return json.loads((run / "cost.json").read_text())


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def _given(path: Path | None, option: str) -> Path:
    if not path:
        raise SystemExit(f"this table needs {option}")
    return path.resolve()
