"""The benchmark's corpora and runs. Each is made once, so the benchmark can be stopped and started again."""

import json
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import yaml

import corpus
from benchmarks.continuous.strings import write_strings
from benchmarks.continuous.verses import write_verses
from benchmarks.recognisers.bench import OFFICIAL_SPLIT
from corpus import learn
from schemas.transcription import Transcription


@dataclass(frozen=True)
class Bench:
    work: Path
    commands: Path
    verses: Path
    split: str

    def corpus(self, name: str) -> Path:
        """strings; quarter, the first of those; grammar; or verses."""
        out, sources = self.work / "corpora" / name, self.work / "sources" / name
        if not (out / "latest").exists():
            settings = self._verses(sources) if name == "verses" else self._strings(sources, name)
            recipe = {"name": name, "sources": [{"path": str(sources), "metadata": str(sources / "clips.csv")}]}
            (self.work / f"{name}.yaml").write_text(yaml.safe_dump(recipe | settings), "utf-8")
            corpus.build(self.work / f"{name}.yaml", out=out, workers=1)
        return out

    def run(self, name: str, release: str, model: str, *changes: str) -> Path:
        """A finished run. Its cost.json holds the CPU time of the whole call, features and tuning included."""
        folder = self.work / "runs" / name
        if not (folder / "cost.json").exists():
            built, started = self.corpus(release), time.process_time()
            experiment = learn.load_experiment(model, changes=changes, corpus=built)
            learn.train(built, experiment, run=folder, say=lambda message: print(message, file=sys.stderr, flush=True))
            (folder / "cost.json").write_text(json.dumps(time.process_time() - started))
        return folder

    def default(self) -> Path:
        return self.run("default", "strings", "default")

    def score(self, run: Path, *changes: str, on: Path | None = None, noise: tuple[int, ...] = ()) -> Transcription:
        return learn.evaluate(run, split=self.split, on=on, changes=changes, noise_snrs_db=noise)

    def _verses(self, folder: Path) -> dict:
        write_verses(self.verses, folder)
        # Verses of over 30 s are rejected: Whisper hears no more at once.
        return {"augment": False, "splits": {"train": 1}, "limits": {"max_rejected_share": 0.4}}

    def _strings(self, folder: Path, name: str) -> dict:
        # Nothing is trained on the grammar's strings, but a release needs a train split.
        splits = OFFICIAL_SPLIT | ({"train": OFFICIAL_SPLIT["train"][:1]} if name == "grammar" else {})
        most = {"train": 20, "validation": 10, "test": 20} if name == "quarter" else {}
        counts = {speaker: most.get(split) for split, speakers in splits.items() for speaker in speakers}
        write_strings(self.commands, folder, counts, grammar=name == "grammar")
        return {"splits": splits} | ({} if name == "strings" else {"augment": False})
