"""The audit and the report at size. DIR is a built corpus, such as the 12,000 clips of Arabic Speech Commands.

python -m benchmarks.audit_scale audit DIR      a first audit, a second, and the report
python -m benchmarks.audit_scale search DIR     the duplicate search at DIR's size and at ten times that
python -m benchmarks.audit_scale report         the size of the report of 100,000 clips
"""

import os
import resource
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa
import soundfile

import corpus
from benchmarks.material import RATE, data_folder
from benchmarks.planting import CODECS, write_copy
from corpus.audio.flac import encode_flac
from corpus.audio.preprocess import preprocess
from corpus.audit.auditing import audit
from corpus.audit.edition import Edition
from corpus.audit.methods import duplicates
from corpus.audit.methods.spectra import mel_power
from corpus.audit.report import report
from corpus.release.folder import CorpusFolder
from corpus.release.notices import write_notices
from corpus.release.provenance import write_provenance
from corpus.release.publish import stage
from corpus.release.shards import write_shard
from corpus.text.prepare import phonemize
from schemas.processing import Audio
from schemas.records import Notice
from schemas.tables import release_schema


@contextmanager
def timed(name: str) -> Iterator[None]:
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{name}: {time.process_time() - cpu:.2f} s of CPU, {time.perf_counter() - wall:.1f} s, {memory:.0f} MB")


def whole_audit(path: Path) -> None:
    shutil.rmtree(CorpusFolder.existing(path).private / "reports" / "cache", ignore_errors=True)
    with timed("audit"):
        found = audit(path)
    for check in found.checks:
        print(f"  {check.kind}: {check.status}, {len(check.findings)} flagged; {check.note}")
    with timed("second audit"):
        audit(path)
    with timed("report"):
        report(path)


def search(path: Path, scratch: Path) -> None:
    """Nine more clips are made of each, by moving its spectrum and playing it backwards."""
    edition, random = Edition(CorpusFolder.existing(path)), np.random.default_rng(2027)
    variants: list[list[duplicates.Patches]] = [[] for _ in range(10)]
    sources = []
    for clip, samples in edition.sounds(edition.clips):
        mel = mel_power(samples)
        sources.append(Path(os.fsdecode(clip.origin.path)))
        for number, made in enumerate(variants):
            shift, step = (0, 2, -2, 4, -4)[number // 2], -1 if number % 2 else 1
            made.append(duplicates.patches(np.roll(mel[::step], shift, axis=1)))
    copied = random.choice(len(sources), min(200, len(sources)), replace=False).tolist()
    files = [write_copy(sources[i], scratch / f"{i}.{list(CODECS)[n % 4]}", random) for n, i in enumerate(copied)]
    copies = [duplicates.patches(mel_power(preprocess(file, Audio()))) for file in files]
    for times in (1, 10):
        clips = [patches for made in variants[:times] for patches in made]
        planted = {(original, len(clips) + number) for number, original in enumerate(copied)}
        order = random.permutation(len(clips) + len(copies))  # as ids shuffle a real corpus
        clips += copies
        with timed(f"search among {len(clips):,} clips"):
            pairs = duplicates.candidates([clips[index] for index in order], list(map(str, order)))
        proposed = {tuple(sorted(order[list(pair)].tolist())) for pair in pairs}
        print(f"  {len(pairs):,} pairs to compare, with {len(planted & proposed)} of the {len(planted)} planted")


def large_report(scratch: Path, count: int = 100_000) -> None:
    """The worst case: the samples are long noise, and every clip has its own text and a flag."""
    random = np.random.default_rng(0)
    (scratch / "clips").mkdir()
    for number in range(6):
        soundfile.write(scratch / "clips" / f"{number}.wav", random.uniform(-0.9, 0.9, 8 * RATE), RATE)
    recipe = "{name: large, augment: false, labels: {0: صفر}, sources: [{path: clips, pattern: '{label}.wav'}]}"
    (scratch / "recipe.yaml").write_text(recipe, "utf-8")
    corpus.build(scratch / "recipe.yaml", scratch / "out", workers=1)
    folder = CorpusFolder(scratch / "out")
    edition = Edition(folder)
    rows = [row for shard in edition.release.shards() for row in edition.release.rows(shard)]
    origins = [edition.by_id[row["id"]].origin for row in rows]
    sentences = (data_folder() / "text" / "catt-benchmark.txt").read_text("utf-8").splitlines()
    phonemes = [phonemize(sentence[:60]) for sentence in sentences[:50]]
    brief = {"bytes": encode_flac(np.zeros(160, np.float32), RATE), "path": ""}
    for number in range(len(rows), count):
        clip_id, text = f"z{number:015d}", f"{sentences[number % len(sentences)]} {number}"
        said = dict.fromkeys(("text", "text_normalized", "text_diacritized"), text) | {
            "phonemes": phonemes[number % 50]
        }
        known = {"id": clip_id, "speaker_id": f"speaker_{number % 5000:04d}", "label": number % 500, "duration": 9.0}
        rows.append(rows[0] | said | known | {"audio": brief, "snr_db": random.uniform(0, 60)})
        origins.append(origins[0]._replace(id=clip_id, recording_id=clip_id, source=f"a/long/way/down/{clip_id}.wav"))
    manifest = edition.manifest.model_copy(update={"version": 2, "labels": [f"label {n}" for n in range(500)]})
    schema = release_schema(manifest)
    groups = (pa.Table.from_pylist(rows[first : first + 100], schema) for first in range(0, count, 100))
    with folder.locked():
        shard = write_shard(groups, schema, "train", False, folder.work / "shard")
        stage(folder.work / "release", manifest, {shard: folder.work / "shard"})
        folder.install(folder.work / "release", 2)
    write_provenance(folder.provenance(2), origins)
    write_notices(folder.flagged, "flag", (Notice(o.source, "suspect_text", sentences[0]) for o in origins))
    with timed(f"report of {count:,} clips"):
        size = report(folder.root).stat().st_size
    print(f"  {size / 1e6:.2f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        match sys.argv[1:]:
            case ["audit", built]:
                whole_audit(Path(built))
            case ["search", built]:
                search(Path(built), Path(temporary))
            case ["report"]:
                large_report(Path(temporary))
            case _:
                sys.exit(__doc__)
