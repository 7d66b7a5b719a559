"""What the benchmarks of classifiers and of transcribers share.

Each corpus and run is made once, so a benchmark can be stopped and started again.
"""

import argparse
import csv
import json
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch
import yaml
from threadpoolctl import threadpool_limits

import corpus
from benchmarks.material import SPEAKERS, data_folder
from corpus import learn

OFFICIAL_SPLIT = {
    split: [f"{number:08}" for number in numbers]
    for split, numbers in {"train": sorted(set(range(1, 31)).difference(*SPEAKERS.values())), **SPEAKERS}.items()
}


@dataclass(frozen=True)
class Workbench(ABC):
    work: Path
    split: str
    commands: Path | None

    @abstractmethod
    def recipe(self, name: str) -> dict:
        """Of a corpus, whose sources are written if need be."""

    def corpus(self, name: str) -> Path:
        out, recipe = self.work / "corpora" / name, self.work / f"{name}.yaml"
        if not (out / "latest").exists():
            self.work.mkdir(parents=True, exist_ok=True)
            recipe.write_text(yaml.safe_dump({"name": name} | self.recipe(name), allow_unicode=True), "utf-8")
            corpus.build(recipe, out=out, workers=1)
        return out

    def trained(
        self, name: str, release: str, model: str, changes: Iterable[str], protocol: str | None = None, seed: int = 0
    ) -> Path:
        """A finished run. Its cost.json holds the CPU time of the whole call, features and tuning included."""
        folder = self.work / "runs" / name
        if not (folder / "cost.json").exists():
            built, started = self.corpus(release), time.process_time()
            experiment = learn.load_experiment(model, protocol=protocol, changes=changes, corpus=built)
            learn.train(built, experiment, seed, folder, say=partial(print, file=sys.stderr))
            (folder / "cost.json").write_text(json.dumps(time.process_time() - started))
        return folder


def arguments(usage: str, tables: list[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(usage=usage)
    parser.add_argument("work", type=absolute, help="keeps the corpora and runs; what is finished is not done again")
    parser.add_argument("tables", nargs="*", default=tables, help=", ".join(tables))
    parser.add_argument("--commands", type=absolute, help="the dataset folder of Arabic Speech Commands")
    parser.add_argument("--split", default="test", help="validation, while tuning")
    return parser


def absolute(path: str) -> Path:
    return Path(path).resolve()


def given(path: Path | None, option: str) -> Path:
    return path or sys.exit(f"this table needs {option}")


def use_one_thread() -> None:
    torch.set_num_threads(1)
    threadpool_limits(1)


def keywords() -> dict[str, str]:
    with (data_folder() / "text" / "speech-commands-keywords.tsv").open(encoding="utf-8") as file:
        return {row["label"]: row["text"] for row in csv.DictReader(file, delimiter="\t")}


def digits_folder() -> Path:
    return data_folder().resolve() / "speech-commands-digits"


def commands_recipe(folder: Path, suffix: str) -> dict:
    """Of Arabic Speech Commands, or of its digits."""
    labels = {label: text for label, text in keywords().items() if (folder / label).is_dir()}
    source = {"path": str(folder), "pattern": "{label}/{speaker}_NO_{take}." + suffix}
    return {"sources": [source], "labels": labels, "splits": OFFICIAL_SPLIT}


def cpu_seconds(run: Path) -> float:
    return json.loads((run / "cost.json").read_text())


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")
