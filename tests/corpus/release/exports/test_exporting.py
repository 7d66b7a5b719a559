import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

import corpus
from corpus.release.exports.kaldi import kaldi_id
from corpus.release.exports.record import export_notes
from corpus.release.folder import CorpusFolder
from corpus.release.reader import open_release
from corpus.speakers.register import load_register, save_register
from schemas.errors import AswatError
from tests.support import copy_digits, rows_of, sound_of, write_recipe


@pytest.fixture(scope="module")
def built(data, tmp_path_factory):
    """Real speech, with a clip that has no transcript, one that has no speaker, and text on two lines."""
    folder = tmp_path_factory.mktemp("exported")
    lines = ["path,speaker,gender,label,text"]
    for path in copy_digits(data, folder / "clips", speakers=(1, 2, 3, 4), takes=(1, 2)):
        speaker, label, take = int(path.name[:8]), path.parent.name, path.stem[-1]
        text = {"one": "واحد؟", "six": '"رقم\n6"'}[label] * ((speaker, label, take) != (1, "one", "1"))
        person = f"s{speaker},{'female' if speaker == 1 else 'male'}" if speaker < 4 else ","
        lines.append(f"{label}/{path.name},{person},{label},{text}")
    (folder / "clips.csv").write_text("\n".join(lines), "utf-8")
    recipe = write_recipe(
        folder,
        {"path": "clips", "metadata": "clips.csv"},
        splits={"train": ["s1"], "validation": ["s2"], "test": ["s3"]},
        augment={"time_stretch": [1.07], "pitch_shift": [2], "noise_amplitude": None},
    )
    corpus.build(recipe, folder / "out", workers=1)
    return folder / "out"


@pytest.fixture
def out(built, tmp_path):
    return shutil.copytree(built, tmp_path / "out", symlinks=True)


def set_of(row):
    return row["split"] + ("" if row["text"] else "_untranscribed")


def assert_cuts(cuts_by_set, rows, id_of, dropped=""):
    from lhotse import validate

    seen = []
    for name, cuts in cuts_by_set.items():
        validate(cuts, read_data=True)
        for cut in cuts:
            (supervision,) = cut.supervisions
            row = rows[id_of(supervision.id)]
            seen.append(row["id"])
            assert name == set_of(row)
            assert np.array_equal(cut.load_audio()[0], sound_of(row))
            assert supervision.duration == pytest.approx(row["duration"], abs=1e-6)
            assert not row["text"] or supervision.text == row["text_normalized"].rstrip(dropped)
            assert supervision.speaker == row["speaker_id"] or not row["speaker_id"]
    assert sorted(seen) == sorted(rows)
    assert "train_untranscribed" in cuts_by_set


def test_lhotse_loads_the_lhotse_export(out, tmp_path):
    from lhotse import CutSet, load_manifest, validate_recordings_and_supervisions

    done = corpus.export(out, "lhotse", tmp_path / "تصدير أول")
    cuts = {name: CutSet.from_file(done.path / name / "cuts.jsonl.gz") for name in done.sets}
    assert_cuts(cuts, rows_of(out), lambda id: id)
    recordings, supervisions = (
        load_manifest(done.path / "test" / f"{n}.jsonl.gz") for n in ("recordings", "supervisions")
    )
    validate_recordings_and_supervisions(recordings, supervisions)
    assert {(s.label, s.gender) for s in supervisions if s.speaker} == {("one", "male"), ("six", "male")}


def test_lhotse_loads_the_kaldi_export_and_kaldis_own_rules_hold(out, tmp_path):
    from lhotse import CutSet, load_kaldi_data_dir

    done = corpus.export(out, "kaldi", tmp_path / "my kaldi")
    cuts = {name: CutSet.from_manifests(*load_kaldi_data_dir(done.path / name, 16000)) for name in done.sets}
    assert_cuts(cuts, rows_of(out), lambda id: id.partition("-")[2], dropped="؟?")
    for name in done.sets:
        tables = {path.name: path.read_bytes().splitlines() for path in (done.path / name).iterdir() if path.is_file()}
        assert all(lines == sorted(lines) for lines in tables.values())
        pairs = [line.split() for line in tables["utt2spk"]]
        assert pairs == [[utt, line.split()[0]] for line in tables["spk2utt"] for utt in line.split()[1:]]
        assert all(len(lines) == len(pairs) for table, lines in tables.items() if not table.startswith("spk2"))
        assert ("spk2gender" in tables) == all(speaker.startswith(b"speaker_") for _, speaker in pairs)


@given(st.lists(st.text("ab1- =!عـ\u00a0", min_size=1, max_size=3), unique=True))
def test_any_speakers_sort_as_their_utterances_do(names):
    ids = sorted(map(kaldi_id, names))
    utterances = [f"{id}-{clip}".encode() for id in ids for clip in "0f"]
    assert len(set(ids)) == len(names) and all(id.split() == [id] for id in ids)
    assert utterances == sorted(utterances)


def test_the_nemo_manifests_name_each_clip(out, tmp_path, aswat):
    done = aswat("export", out, "--format", "nemo", "--to", tmp_path / "nemo", "--original", "--text", "supplied")
    assert done.stdout.startswith("Exported v1 as nemo")
    rows = {id: row for id, row in rows_of(out).items() if not row["parent_id"]}
    for manifest in (tmp_path / "nemo").glob("*/manifest.json"):
        for record in map(json.loads, manifest.read_bytes().splitlines()):
            row = rows.pop(record["id"])
            samples, rate = soundfile.read(record["audio_filepath"], dtype="float32")
            assert np.array_equal(samples, sound_of(row)) and record["duration"] == len(samples) / rate
            assert manifest.parent.name == set_of(row)
            assert record["text"] == ((row["text"] and {"one": "واحد؟", "six": "رقم 6"}[record["label"]]) or "")
    assert not rows


LOAD = """
import json, sys, datasets
loaded = datasets.load_dataset("audiofolder", data_dir=sys.argv[1]).cast_column("audio", datasets.Audio(decode=False))
rows = [(name, row) for name in loaded for row in loaded[name]]
print(json.dumps({row["id"]: [name, row["text"], row["label"], row["audio"]["path"]] for name, row in rows}))
"""


def test_datasets_loads_the_audiofolder_export(out, tmp_path):
    done = corpus.export(out / "v1", "audiofolder", tmp_path / "folder")
    homes = {name: str(tmp_path / name) for name in ("HF_HOME", "HF_HUB_CACHE", "HF_DATASETS_CACHE")}
    environment = os.environ | homes | {"HF_HUB_OFFLINE": "1", "HF_UPDATE_DOWNLOAD_COUNTS": "0"}
    loaded = json.loads(subprocess.check_output([sys.executable, "-c", LOAD, done.path], env=environment))
    rows, labels = rows_of(out), open_release(out).manifest.labels
    assert loaded.keys() == rows.keys()
    for id, (split, text, label, path) in loaded.items():
        assert (split, text, label) == (rows[id]["split"], rows[id]["text"], labels[rows[id]["label"]])
        assert np.array_equal(soundfile.read(path, dtype="float32")[0], sound_of(rows[id]))


def test_an_export_overwrites_nothing_and_appears_whole_or_not_at_all(out, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "notes.txt").write_text("mine")
    for to, message in (
        (tmp_path / "mine", "in the way"),
        (out / "latest" / "x", "own files"),
        (out / "a\nb", "plainer"),
    ):
        with pytest.raises(AswatError, match=message):
            corpus.export(out, "kaldi", to)
    with pytest.raises(AswatError, match="choose from kaldi"):
        corpus.export(out, "espnet", tmp_path / "new")
    shard = out / "v1" / open_release(out).manifest.shards[-1].path
    shard.chmod(0o644)
    content = bytearray(shard.read_bytes())
    content[2000] ^= 1
    shard.write_bytes(content)
    with pytest.raises(AswatError, match="damaged"):
        corpus.export(out, "kaldi", tmp_path / "new")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["mine", "out"]


def test_consent_is_honoured_and_exports_are_remembered(out, tmp_path):
    (tmp_path / "empty").mkdir()
    assert list(corpus.export(out, "lhotse", tmp_path / "empty", split="test").sets) == ["test"]
    folder = CorpusFolder(out)
    assert str(tmp_path / "empty") in export_notes(folder)[0]
    register = load_register(folder)
    register.people[0].withdrawn = True
    save_register(folder, register)
    with pytest.raises(AswatError, match="no longer consents"):
        corpus.export(out, "lhotse", tmp_path / "new")


def test_a_release_is_streamed_without_torch_or_ffmpeg(built):
    script = "import sys, corpus; rows = list(corpus.stream(sys.argv[1], 'test')); print(rows[0]['audio'].dtype)"
    script += "; print({'torch', 'torchcodec', 'av', 'datasets'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", script, built], text=True).split() == ["float32", "set()"]
