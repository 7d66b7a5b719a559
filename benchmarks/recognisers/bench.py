"""The classifiers' corpora and runs."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile

from benchmarks.recognisers.workbench import Workbench, commands_recipe, digits_folder, given
from corpus import learn
from corpus.audio.electrolarynx import electrolarynx
from schemas.experiment_results import Evaluation


@dataclass(frozen=True)
class Bench(Workbench):
    letters: Path | None

    def run(self, name: str, model: str, protocol: str = "release", seed: int = 0, *changes: str) -> Path:
        return self.trained(
            "-".join([name, model, protocol, str(seed), *changes]), name, model, changes, protocol, seed
        )

    def score(self, run: Path, on: Path | None = None) -> Evaluation:
        return learn.evaluate(run, split=self.split, on=on, noise_snrs_db=())

    def recipe(self, name: str) -> dict:
        if name.startswith("letters"):
            folder = given(self.letters, "--letters")
            folder = folder if name == "letters" else self._imitated(folder)
            return {"sources": [{"path": str(folder), "pattern": "{label}/{take}.wav"}], "augment": False}
        if name == "words":
            return commands_recipe(given(self.commands, "--commands"), "wav")
        return commands_recipe(digits_folder(), "flac") | ({"augment": False} if name == "digits-unaugmented" else {})

    def _imitated(self, letters: Path) -> Path:
        """Every letter through a simulated electrolarynx. One pitch for all, so that duplicates stay duplicates."""
        folder = self.work / "imitated"
        for path in letters.glob("*/*.wav"):
            samples, rate = soundfile.read(path, dtype="float32")
            buzzing = electrolarynx(samples, rate, 100)
            (folder / path.parent.name).mkdir(parents=True, exist_ok=True)
            soundfile.write(folder / path.relative_to(letters), buzzing / max(1, np.abs(buzzing).max()), rate)
        return folder
