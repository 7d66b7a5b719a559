import json
import shutil

import pyarrow.parquet as pq
import pytest

import corpus
from corpus.release.publish import stage
from corpus.release.reader import open_release
from corpus.release.shards import write_shard
from tests.support import copy_digits, rows_of, write_recipe


@pytest.fixture(scope="module")
def two_versions(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("history")
    clips = copy_digits(data, folder / "clips", range(1, 7))
    corpus.build(write_recipe(folder, labels={"one": "واحد"}), folder / "out", workers=1)
    for clip in clips[::6]:
        clip.unlink()
    copy_digits(data, folder / "clips", [7, 8])
    corpus.build(write_recipe(folder, labels={"one": "وحدة"}, augment={"speed": [0.9]}), folder / "out", workers=1)
    return folder / "out"


@pytest.fixture
def out(two_versions, tmp_path):
    return shutil.copytree(two_versions, tmp_path / "out", symlinks=True)


def test_versions(out, aswat):
    lines = [line.split() for line in aswat("versions", out).stdout.splitlines()[1:]]
    assert [(line[0], line[3]) for line in lines] == [("v1", "12"), ("v2", "14")]
    assert [found["format_version"] for found in json.loads(aswat("versions", out, "--json").stdout)] == [1, 1]
    assert "holds no versions" in aswat("versions", out / "private", status=1).stderr


def test_diff_tells_of_copies_that_alone_changed(data, tmp_path, aswat):
    copy_digits(data, tmp_path / "clips")
    for speed in (0.9, 1.1):
        corpus.build(write_recipe(tmp_path, augment={"speed": [speed]}), tmp_path / "out", workers=1)
    assert "as many as before, but some differ" in aswat("diff", tmp_path / "out", "v1", "v2").stdout
    assert not corpus.diff(tmp_path / "out", "v2", "v2").copies_changed


def test_diff(out, aswat):
    found = corpus.diff(out, "v1", "v2")
    assert [(c.clips, len(c.speakers)) for c in (found.added, found.removed, found.changed)] == [(4, 2), (2, 1), (5, 5)]
    new = [row for clip, row in rows_of(out).items() if clip not in rows_of(out / "v1") and not row["parent_id"]]
    assert found.added.hours == pytest.approx(sum(row["duration"] for row in new) / 3600)
    assert (found.columns["text"], "audio" in found.columns) == (5, False)
    assert "augment.speed: null -> [0.9]" in aswat("diff", out, "v1", "v2").stdout
    assert corpus.diff(out, "v2", "latest").changed.clips == 0
    assert "it has v1, v2" in aswat("diff", out, "v1", "v9", status=1).stderr


def test_verify_finds_missing_and_stray_files(out, aswat):
    assert aswat("verify", out).stdout == "v1: sound\nv2: sound\n"
    shard = next(out.glob("v2/data/test*"))
    shard.rename(shard.with_name("test-original-x.parquet"))
    report = aswat("verify", out, status=1).stdout
    assert f"{shard.name} is missing" in report
    assert "test-original-x.parquet is not in the manifest" in report


def test_verify_finds_leaks_and_wrong_schemas(out, tmp_path):
    release = open_release(out / "v1")
    files = {shard: release.folder / shard.path for shard in release.shards()}
    row = pq.read_table(files[release.shards("train")[0]])[:1]
    files[write_shard([row], row.schema, "test", False, tmp_path / "leak")] = tmp_path / "leak"
    manifest = stage(tmp_path / "leaky", release.manifest, files)
    assert f"the speaker {row['speaker_id'][0]} is in test and train" in corpus.verify(tmp_path / "leaky")["leaky"]

    (tmp_path / "leaky" / "manifest.json").write_text(manifest.model_copy(update={"labels": []}).model_dump_json())
    assert "do not match the release's schema: label" in corpus.verify(tmp_path / "leaky")["leaky"][0]


def test_a_newer_format_is_refused(out, aswat):
    (out / "v2" / "manifest.json").write_text('{"format_version": 2}')
    assert "newer Aswat" in aswat("versions", out, status=1).stderr


def test_prune(out, aswat):
    assert "would delete v1" in aswat("prune", out, "--keep", 1, status=1).stderr
    aswat("prune", out, "--keep", 0, "--yes", status=2)
    assert (out / "v1").exists()
    aswat("prune", out, "--keep", 1, "--yes")
    assert corpus.verify(out) == {"v2": []}
