"""How well the audit finds planted faults.

python -m benchmarks.audit faults [SEED]        the digits, with wrong labels and copies
python -m benchmarks.audit labels DIR           a built corpus, with 3% of its labels swapped, five times over
python -m benchmarks.audit voices               the digits, with each speaker in turn under two ids, or sharing one
python -m benchmarks.audit quality              digits that are narrow, clipped, cut off or noisy
python -m benchmarks.audit letters FOLDER       a folder for each label, in which some files stand under two
python -m benchmarks.audit texts MODEL          Common Voice, with one transcript in ten swapped
"""

import csv
import shutil
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import soundfile
import yaml

import corpus
from benchmarks.material import RATE, SPEAKERS, data_folder, digit_paths, read
from benchmarks.planting import CODECS, DAMAGE, write_copy
from corpus.audit.auditing import audit
from corpus.audit.checks.sound import check_labels
from corpus.audit.checks.speakers import MOST_CLIPS
from corpus.audit.edition import Edition, Published
from corpus.audit.methods.grouping import numbered
from corpus.audit.methods.labels import word_shape
from corpus.audit.methods.speakers import SpeakerDistances
from corpus.audit.methods.spectra import mel_power
from corpus.files import sha256_of
from corpus.release.folder import CorpusFolder
from corpus.release.notices import read_notices
from corpus.voices.encoders import embed

SWAPPED, COPIES = 0.03, 200
PATTERN = "{label}/{speaker}_NO_{take}.flac"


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
    order = random.permutation(len(paths))
    swapped, copied = set(order[: round(SWAPPED * len(paths))]), order[-COPIES:]
    rows, wrong, pairs = [], set(), set()
    (folder / "clips").mkdir()
    for index, path in enumerate(paths):
        name, label = f"{index}.flac", path.parent.name
        if index in swapped:
            label = random.choice([other for other in labels if other != label])
            wrong.add(name)
        shutil.copyfile(path, folder / "clips" / name)
        rows.append((name, label, path.name[:8]))
    for number, index in enumerate(copied):
        name = write_copy(paths[index], folder / "clips" / f"copy{index}.{list(CODECS)[number % 4]}", random).name
        rows.append((name, *rows[index][1:]))
        pairs.add(frozenset((name, rows[index][0])))
    with (folder / "clips.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("path", "label", "speaker"), *rows])

    edition = built(folder, {"path": "clips", "metadata": "clips.csv"})
    found = {check.kind: check.findings for check in audit(folder / "out").checks}

    def named(kind: str) -> list[list[str]]:
        return [[Path(edition.by_id[claim.clip].origin.source).name for claim in f.claims] for f in found[kind]]

    print_score("suspect_label", {names[0] for names in named("suspect_label")}, wrong)
    print_score("near_duplicate", set(map(frozenset, named("near_duplicate"))), pairs)

    # Other draws of wrong labels need no other build.
    clips = [clip for clip in edition.clips if clip.origin.source.endswith(".flac")]
    clips = [clip._replace(label=paths[int(Path(clip.origin.source).stem)].parent.name) for clip in clips]
    swapped_labels(edition, clips, random)


def swapped_labels(edition: Edition, clips: list[Published], random: np.random.Generator) -> None:
    labels = edition.manifest.labels
    shapes = {clip.id: word_shape(mel_power(samples)) for clip, samples in edition.sounds(clips)}
    print(f"suspect_label with no label swapped: {len(check_labels(clips, shapes).findings)} flags")
    for draw in range(5):
        chosen = {clips[index].id for index in random.choice(len(clips), round(SWAPPED * len(clips)), replace=False)}
        relabelled = [
            clip._replace(label=random.choice(sorted({*labels} - {clip.label}))) if clip.id in chosen else clip
            for clip in clips
        ]
        flagged = {finding.claims[0].clip for finding in check_labels(relabelled, shapes).findings}
        print_score(f"suspect_label, draw {draw + 1}", flagged, chosen)


def voices(folder: Path) -> None:
    """A double has the later five takes of every word, which some speakers recorded on another day or device."""
    edition = built(folder, {"path": str(data_folder() / "speech-commands-digits"), "pattern": PATTERN})
    sounds = {clip.id: samples for clip, samples in edition.sounds(edition.clips)}
    vectors = embed([sounds[clip.id] for clip in edition.clips])
    speakers = np.array([int(clip.origin.speaker) for clip in edition.clips])
    late = np.array([int(Path(clip.origin.source).stem[-2:]) > 5 for clip in edition.clips])

    def judged(ids: np.ndarray) -> tuple[set, set]:
        names = np.unique(ids).tolist()
        heard = np.concatenate([np.flatnonzero(ids == name)[:MOST_CLIPS] for name in names])
        found = SpeakerDistances(
            vectors[heard], numbered(ids[heard]), numbered(edition.clips[index].label for index in heard)
        )
        same = {frozenset((names[pair.one], names[pair.other])) for pair in found.same()}
        return same, {names[split.speaker] for split in found.mixed()}

    same, mixed = judged(speakers)
    print(f"as published: same_voice {[sorted(pair) for pair in same]}, mixed_voices {sorted(mixed)}")
    everybody, random = np.unique(speakers).tolist(), np.random.default_rng(2027)
    doubles = sum(frozenset((s, 0)) in judged(np.where((speakers == s) & late, 0, speakers))[0] for s in everybody)
    print(f"same_voice: found {doubles} of {len(everybody)}")
    pairs = [(s, random.choice([other for other in everybody if other != s])) for s in everybody]
    merged = sum(into in judged(np.where(speakers == s, into, speakers))[1] for s, into in pairs)
    print(f"mixed_voices: found {merged} of {len(everybody)}")


def quality(folder: Path) -> None:
    random, paths = np.random.default_rng(2027), [path for s in SPEAKERS["test"] for path in digit_paths(s, takes=2)]
    for fault, damage in (DAMAGE | {"intact": lambda samples, random: (samples, RATE)}).items():
        (folder / "clips" / fault).mkdir(parents=True)
        for number, path in enumerate(paths):
            soundfile.write(folder / "clips" / fault / f"{number}.wav", *damage(read(path), random))
    edition = built(folder, {"path": "clips", "pattern": "{label}/{take}.wav"})
    notices = read_notices(edition.folder.flagged) + read_notices(edition.folder.rejected)
    for fault in (*DAMAGE, "intact"):
        kinds = Counter(notice.kind for notice in notices if Path(notice.source).parent.name == fault)
        print(f"{len(paths)} {fault}: {dict(kinds.most_common())}")


def letters(folder: Path, source: Path) -> None:
    """The truth is the files that have the same bytes."""
    by_content = defaultdict(list)
    for path in sorted(source.glob("*/*.wav")):
        by_content[sha256_of(path)].append(path)
    twice = [same for same in by_content.values() if len({path.parent for path in same}) > 1]
    edition = built(folder, {"path": str(source), "pattern": "{label}/{take}.wav"})
    for check in audit(folder / "out").checks:
        print(f"{check.kind}: {check.status}, {len(check.findings)} flagged; {check.note}")
    flags = [flag for flag in read_notices(edition.folder.flagged) if flag.kind == "conflicting_duplicate"]
    named = sum(any(all(str(path) in flag.source + flag.detail for path in same) for flag in flags) for same in twice)
    print(f"conflicting_duplicate: {len(flags)} flags name {named} of the {len(twice)} recordings under two labels")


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
            case ["labels", corpus_folder]:
                newest = Edition(CorpusFolder.existing(corpus_folder))
                swapped_labels(newest, newest.clips, np.random.default_rng(2027))
            case ["voices"]:
                voices(Path(scratch))
            case ["quality"]:
                quality(Path(scratch))
            case ["letters", source]:
                letters(Path(scratch), Path(source).absolute())
            case ["texts", model]:
                texts(Path(scratch), model)
            case _:
                sys.exit(__doc__)
