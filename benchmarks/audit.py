"""How well the audit finds planted faults.

python -m benchmarks.audit faults [SEED]        the digits, with wrong labels, copies and confused speakers
python -m benchmarks.audit texts MODEL          Common Voice, with one transcript in ten swapped
"""

import csv
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
import yaml

import corpus
from benchmarks.material import SPEAKERS, data_folder
from benchmarks.planting import CODECS, write_copy
from corpus.audit.auditing import audit
from corpus.audit.checks.sound import check_labels
from corpus.audit.edition import Edition
from corpus.audit.labels import word_shape
from corpus.audit.spectra import mel_power
from corpus.release.folder import CorpusFolder

COPIES = 200


def built(folder: Path, source: dict) -> Edition:
    (folder / "recipe.yaml").write_text(yaml.safe_dump({"name": "planted", "sources": [source], "augment": False}))
    corpus.build(folder / "recipe.yaml", folder / "out", workers=1)
    return Edition(CorpusFolder(folder / "out"))


def print_score(name: str, flagged: set, planted: set) -> None:
    right = len(flagged & planted)
    print(f"{name}: found {right} of {len(planted)} ({right / len(planted):.1%}); {len(flagged) - right} other flags")


def faults(folder: Path, seed: int) -> None:
    random = np.random.default_rng(seed)
    paths = sorted((data_folder() / "speech-commands-digits").glob("*/*.flac"))
    labels = sorted({path.parent.name for path in paths})
    twice, merged, into = (f"{speaker:08d}" for speaker in random.permutation(SPEAKERS["test"])[:3])
    order = random.permutation(len(paths))
    swapped, copied = set(order[: round(0.03 * len(paths))]), order[-COPIES:]
    rows, wrong, pairs = [], set(), set()
    for index, path in enumerate(paths):
        name, label, speaker = f"{index}.flac", path.parent.name, path.name[:8]
        if index in swapped:
            label = random.choice([other for other in labels if other != label])
            wrong.add(name)
        speaker = "double" if speaker == twice and int(path.stem[-2:]) > 5 else into if speaker == merged else speaker
        (folder / "clips").mkdir(exist_ok=True)
        shutil.copyfile(path, folder / "clips" / name)
        rows.append((name, label, speaker))
    for number, index in enumerate(copied):
        name = write_copy(paths[index], folder / "clips" / f"copy{index}.{list(CODECS)[number % 4]}", random).name
        rows.append((name, *rows[index][1:]))
        pairs.add(frozenset((name, rows[index][0])))
    with (folder / "clips.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("path", "label", "speaker"), *rows])

    edition = built(folder, {"path": "clips", "metadata": "clips.csv"})
    found = {check.kind: check.findings for check in audit(folder / "out").checks}

    def named(kind: str, field: str) -> list[list[str]]:
        origins = ([edition.by_id[claim.clip].origin for claim in finding.claims] for finding in found[kind])
        return [[Path(getattr(origin, field)).name for origin in of_finding] for of_finding in origins]

    print_score("suspect_label", {names[0] for names in named("suspect_label", "source")}, wrong)
    print_score("near_duplicate", set(map(frozenset, named("near_duplicate", "source"))), pairs)
    print_score("same_voice", set(map(frozenset, named("same_voice", "speaker"))), {frozenset((twice, "double"))})
    print_score("mixed_voices", {names[0] for names in named("mixed_voices", "speaker")}, {into})

    # Other draws of wrong labels need no other build.
    clips = [clip for clip in edition.clips if clip.origin.source.endswith(".flac")]
    clips = [clip._replace(label=paths[int(Path(clip.origin.source).stem)].parent.name) for clip in clips]
    shapes = {clip.id: word_shape(mel_power(samples)) for clip, samples in edition.sounds(clips)}
    print(f"suspect_label with no wrong label: {len(check_labels(clips, shapes).findings)} flags")
    for draw in range(5):
        chosen = {clips[index].id for index in random.choice(len(clips), len(wrong), replace=False)}
        relabelled = [
            clip._replace(label=random.choice(sorted({*labels} - {clip.label}))) if clip.id in chosen else clip
            for clip in clips
        ]
        flagged = {finding.claims[0].clip for finding in check_labels(relabelled, shapes).findings}
        print_score(f"suspect_label, draw {draw + 2}", flagged, chosen)


def texts(folder: Path, model: str) -> None:
    source = data_folder() / "common-voice-ar"
    with (source / "validated.tsv").open(encoding="utf-8", newline="") as file:
        sentences = {
            row["path"]: row["sentence"] for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        }
    (folder / "clips").mkdir()
    names = [Path(shutil.copy(path, folder / "clips")).name for path in sorted(source.rglob("*.mp3"))]
    swapped = names[::10]
    sentences |= dict(zip(swapped, [sentences[name] for name in (*swapped[1:], swapped[0])], strict=True))
    with (folder / "clips.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("path", "text"), *((name, sentences[name]) for name in names)])
    edition = built(folder, {"path": "clips", "metadata": "clips.csv"})
    (check,) = (check for check in audit(folder / "out", model=model).checks if check.kind == "suspect_text")
    print(f"{check.status}: {check.note}")
    flagged = {Path(edition.by_id[finding.claims[0].clip].origin.source).name for finding in check.findings}
    print_score("suspect_text", flagged, set(swapped))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        match sys.argv[1:]:
            case ["faults", *seed]:
                faults(Path(scratch), int(seed[0]) if seed else 2027)
            case ["texts", model]:
                texts(Path(scratch), model)
            case _:
                sys.exit(__doc__)
