import json
import shutil
import subprocess
import sys

import datasets
import numpy as np
import pytest

import corpus
from corpus.release.reader import open_release
from schemas.errors import AswatError
from tests.support import PATTERN, copy_digits, notices, rows_of, sound_of, write_recipe

pytestmark = pytest.mark.usefixtures("warm_workers")


def load(path, cache, *config):
    return datasets.load_dataset(str(path), *config, cache_dir=str(cache))


@pytest.fixture(scope="module")
def digits(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("digits")
    copy_digits(data, folder / "clips", range(1, 11), takes=(1, 2))
    sheet = "".join(f"{n:08d},{'F' if n % 2 else 'ذكر'},{18 + n},Baghdadi\n" for n in range(1, 11))
    (folder / "speakers.csv").write_text("speaker,gender,age,dialect\n" + sheet, "utf-8")
    labels = {"one": "واحد", "six": "ستة"}
    write_recipe(folder, augment=True, labels=labels, speakers="speakers.csv", license="cc-by-4.0")
    corpus.build(folder / "recipe.yaml", folder / "out", workers=2)
    return folder


def test_datasets_loads_playable_audio_and_class_labels(digits, tmp_path):
    dataset = load(digits / "out" / "latest", tmp_path)
    assert {name: len(split) for name, split in dataset.items()} == {"train": 256, "validation": 4, "test": 4}
    assert isinstance(dataset["test"].features["audio"], datasets.Audio)
    assert dataset["test"].features["label"] == datasets.ClassLabel(names=["one", "six"])
    assert len(load(digits / "out" / "latest", tmp_path, "original")["train"]) == 32
    if not shutil.which("ffmpeg"):
        pytest.skip("`datasets` needs FFmpeg to decode")
    row = dataset["test"][0]
    assert row["audio"]["sampling_rate"] == 16000
    assert np.allclose(row["audio"]["array"], sound_of(rows_of(digits / "out")[row["id"]]), atol=1e-4)


def test_rows_carry_their_speaker_text_and_provenance(digits):
    rows = rows_of(digits / "out")
    originals = [row for row in rows.values() if not row["parent_id"]]
    assert {(row["label"], row["text"], row["text_diacritized"], row["phonemes"]) for row in originals} == {
        (0, "واحد", "وَاحِد", "waːħid"),
        (1, "ستة", "سِتَّة", "sitta"),
    }
    assert {row["gender"] for row in originals} == {"male", "female"}
    assert {(row["age_group"], row["dialect"]) for row in originals} == {
        ("teens", "baghdadi"),
        ("twenties", "baghdadi"),
    }
    for row in rows.values():
        assert len(sound_of(row)) == round(row["duration"] * 16000)
        if row["parent_id"]:
            parent = rows[row["parent_id"]]
            assert (row["split"], row["speaker_id"], row["label"]) == ("train", parent["speaker_id"], parent["label"])
            assert json.loads(row["augmentation"])["transform"] in ("time_stretch", "pitch_shift", "gaussian_noise")
        else:
            assert row["augmentation"] is None
            assert row["end"] - row["start"] == pytest.approx(row["duration"])
    assert len({(row["speaker_id"], row["split"]) for row in rows.values()}) == 10


def test_rows_depend_neither_on_workers_nor_on_names_and_order(digits, tmp_path):
    for name in ("speakers.csv", "recipe.yaml"):
        (tmp_path / name).write_text((digits / name).read_text("utf-8").replace("name: test", "name: other"), "utf-8")
    for number, path in enumerate(sorted((digits / "clips").glob("*/*"), reverse=True)):
        (tmp_path / "clips" / path.parent.name).mkdir(parents=True, exist_ok=True)
        shutil.copy(path, tmp_path / "clips" / path.parent.name / f"{path.name[:8]}_NO_{number}.flac")
    corpus.build(tmp_path / "recipe.yaml", tmp_path / "elsewhere", workers=1)
    assert open_release(tmp_path / "elsewhere").manifest.shards == open_release(digits / "out").manifest.shards


def test_stream_yields_arrays_without_torch(digits):
    script = f"""
import sys, corpus
rows = list(corpus.stream({str(digits / "out")!r}, "train", augmented=False))
print(len(rows), rows[0]["audio"].dtype, rows[0]["sample_rate"], {{"torch", "datasets", "av"}} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "32 float32 16000 set()\n"


def test_common_voice_builds_with_no_recipe(data, tmp_path):
    summary = corpus.build(data / "common-voice-ar", tmp_path / "out", workers=2)
    assert (summary.files_published, summary.speakers, summary.notes) == (100, 49, [])
    rows = load(tmp_path / "out" / "latest", tmp_path / "cache", "original")["train"].remove_columns("audio")
    assert "label" not in rows.features
    assert all(row["text_diacritized"] and row["phonemes"] for row in rows)
    assert "common-voice" not in (tmp_path / "out" / "latest" / "README.md").read_text("utf-8")


def test_a_default_build_imports_no_torch_or_prefect(data, tmp_path):
    copy_digits(data, tmp_path / "clips", [1])
    for package in ("torch", "prefect"):
        (tmp_path / f"{package}.py").write_text("raise SystemExit('imported')")
    recipe = write_recipe(
        tmp_path, augment=True, labels={"one": "واحد"}, audio={"denoise": "always"}, splits={"train": 1}
    )
    script = f"import corpus; print(corpus.build({str(recipe)!r}, 'out', workers=1).copies)"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True) == "14\n"


def test_latest_never_loads_an_older_versions_cached_rows(data, tmp_path):
    recipe, latest = write_recipe(tmp_path, splits={"train": 1}), tmp_path / "out" / "latest"
    copy_digits(data, tmp_path / "clips", [1], ["six"])
    corpus.build(recipe, latest.parent)
    assert list(load(latest, tmp_path / "cache")["train"]["label"]) == [0]
    copy_digits(data, tmp_path / "clips", [1], ["one"])
    corpus.build(recipe, latest.parent)
    train = load(latest, tmp_path / "cache")["train"]
    assert (sorted(train["label"]), train.features["label"].names) == ([0, 1], ["six", "one"])


def test_without_speakers_the_split_is_by_recording_and_says_so(data, tmp_path):
    copy_digits(data, tmp_path / "clips")
    summary = corpus.build(tmp_path / "clips", tmp_path / "out")
    assert "by recording" in summary.notes[0]
    assert "by recording" in (tmp_path / "out" / "latest" / "README.md").read_text("utf-8")
    assert summary.splits.keys() == {"train", "validation", "test"}


def test_listed_splits(data, tmp_path):
    copy_digits(data, tmp_path / "clips", range(1, 4))
    with pytest.raises(AswatError, match="did you mean 00000002"):
        corpus.build(write_recipe(tmp_path, splits={"train": 1, "test": ["2"]}), tmp_path / "out")
    summary = corpus.build(
        write_recipe(tmp_path, splits={"train": ["00000001"], "test": ["00000002"]}), tmp_path / "out"
    )
    assert (list(summary.splits), summary.rejects) == (["train", "test"], {"not_in_splits": 2})
    assert "00000002" not in (tmp_path / "out" / "latest" / "manifest.json").read_text()


def test_augmentation_from_files_publishes_no_file_name(data, tmp_path):
    copy_digits(data, tmp_path / "clips", [1])
    augment = {"noise": {"path": str(data / "noise")}, "rooms": str(data / "rooms" / "seminar-room.wav")}
    assert corpus.build(write_recipe(tmp_path, augment=augment, splits={"train": 1}), tmp_path / "out").copies == 4
    published = repr(rows_of(tmp_path / "out")) + "".join(p.read_text() for p in (tmp_path / "out/v1").glob("*.*"))
    assert not any(word in published for word in ("boiler", "washing", "seminar", str(data)))


def test_users_text_stays_text_in_the_card_and_the_rejects(data, tmp_path):
    (clip,) = copy_digits(data, tmp_path / "=cmd()", [1], ["one"])
    (clip.parent / "1_NO_1.flac").touch()
    clip.parent.rename(tmp_path / "=cmd()" / "<script>|[a](b)")
    source = {"path": "=cmd()", "pattern": PATTERN}
    recipe = write_recipe(tmp_path, source, description="<script>", limits={"max_rejected_share": 1})
    corpus.build(recipe, tmp_path / "out")
    body = (tmp_path / "out" / "latest" / "README.md").read_text("utf-8").partition("\n---\n")[2]
    assert "<script>" not in body
    assert "&#60;script&#62;&#124;&#91;a&#93;(b)" in body
    assert notices(tmp_path / "out") == {"'=cmd()/<script>|[a](b)/1_NO_1.flac": "empty"}
