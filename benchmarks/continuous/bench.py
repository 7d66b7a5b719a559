"""The transcribers' corpora and runs."""

from dataclasses import dataclass
from pathlib import Path

from benchmarks.continuous.strings import write_strings
from benchmarks.continuous.verses import write_verses
from benchmarks.recognisers.workbench import OFFICIAL_SPLIT, Workbench, commands_recipe, digits_folder, given
from corpus import learn
from schemas.transcription import Transcription


@dataclass(frozen=True)
class Bench(Workbench):
    verses: Path | None

    def recipe(self, name: str) -> dict:
        """strings; quarter, the first of those; grammar; verses; or digits."""
        if name == "digits":
            return commands_recipe(digits_folder(), "flac") | {"augment": False}
        sources = self.work / "sources" / name
        settings = self._verses(sources) if name == "verses" else self._strings(sources, name)
        return {"sources": [{"path": str(sources), "metadata": str(sources / "clips.csv")}]} | settings

    def run(self, name: str, release: str, model: str, *changes: str) -> Path:
        return self.trained(name, release, model, changes)

    def default(self) -> Path:
        return self.run("default", "strings", "default")

    def score(self, run: Path, *changes: str, on: Path | None = None, noise: tuple[int, ...] = ()) -> Transcription:
        return learn.evaluate(run, split=self.split, on=on, changes=changes, noise_snrs_db=noise)

    def _verses(self, folder: Path) -> dict:
        write_verses(given(self.verses, "--verses"), folder)
        # Verses of over 30 s are rejected: Whisper hears no more at once.
        return {"augment": False, "splits": {"train": 1}, "limits": {"max_rejected_share": 0.4}}

    def _strings(self, folder: Path, name: str) -> dict:
        # Nothing is trained on the grammar's strings, but a release needs a train split.
        splits = OFFICIAL_SPLIT | ({"train": OFFICIAL_SPLIT["train"][:1]} if name == "grammar" else {})
        most = {"train": 20, "validation": 10, "test": 20} if name == "quarter" else {}
        counts = {speaker: most.get(split) for split, speakers in splits.items() for speaker in speakers}
        write_strings(given(self.commands, "--commands"), folder, counts, grammar=name == "grammar")
        return {"splits": splits} | ({} if name == "strings" else {"augment": False})
