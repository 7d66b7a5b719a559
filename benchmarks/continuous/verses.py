"""The recited verses of github.com/yazinsai/offline-tarteel, as a folder with a sheet."""

import csv
import json
import shutil
from pathlib import Path

BASMALA_WORDS = 4


def write_verses(repository: Path, folder: Path) -> None:
    """Recordings of one verse only, so that no part of a held-out verse is inside a training clip."""
    quran = json.loads((repository / "data" / "quran.json").read_bytes())
    texts = {(verse["surah"], verse["ayah"]): verse["text_uthmani"] for verse in quran}
    folder.mkdir(parents=True, exist_ok=True)
    rows = {}
    for manifest in sorted(repository.glob("benchmark/test_corpus*/manifest.json")):
        for sample in json.loads(manifest.read_bytes())["samples"]:
            path, surah, ayah = manifest.with_name(sample["file"]), sample["surah"], sample["ayah"]
            if path.is_file() and len(sample["expected_verses"]) == 1:
                # The text puts the basmala before a sura's first verse; the recordings do not.
                skipped = BASMALA_WORDS if ayah == 1 and surah not in (1, 9) else 0
                shutil.copyfile(path, folder / path.name)
                rows[path.name] = (path.name, sample.get("reciter"), " ".join(texts[surah, ayah].split()[skipped:]))
    with (folder / "clips.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("path", "speaker", "text"), *rows.values()])
