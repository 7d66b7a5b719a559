"""private/exports.jsonl: where releases were exported to, so that `forget` can name the copies it does not own."""

import json
from pathlib import Path

from corpus.release.folder import CorpusFolder


def record_export(folder: CorpusFolder, to: Path) -> None:
    with (folder.private / "exports.jsonl").open("a") as file:
        file.write(json.dumps(str(to)) + "\n")


def export_notes(folder: CorpusFolder) -> list[str]:
    path = folder.private / "exports.jsonl"
    places = dict.fromkeys(map(json.loads, path.read_text().splitlines())) if path.exists() else {}
    return [
        f"The export in {place} is not changed: if it holds the speaker, delete it and export again."
        for place in places
        if Path(place).exists()
    ]
