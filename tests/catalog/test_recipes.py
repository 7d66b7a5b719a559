import json
import zipfile

import soundfile
import yaml

import catalog
import corpus
from tests.support import RATE, digit, rows_of


def test_the_demo_is_small_synthetic_and_goes_through_every_stage(tmp_path, aswat):
    assert sum(path.stat().st_size for path in (catalog.ROOT / "demo").rglob("*")) < 2_000_000
    summary = json.loads(aswat("demo", "--untracked", "--json", cwd=tmp_path).stdout)
    assert (summary["files_rejected"], summary["speakers"], summary["clips"]) == (0, 9, 48)
    talk = [row for row in rows_of(summary["path"]).values() if row["label"] is None and not row["parent_id"]]
    assert [(row["subset"], row["denoised"]) for row in talk] == [("noisy", True)] * 8
    assert "SYNTHETIC" in (tmp_path / "out" / "demo" / "latest" / "README.md").read_text("utf-8")
    assert f"load_dataset({summary['path']!r})" in aswat("demo", cwd=tmp_path).stdout


def test_the_iraqi_recipe_builds_a_users_recordings(data, tmp_path, monkeypatch):
    (tmp_path / "recordings" / "close_door").mkdir(parents=True)
    for speaker in (1, 2):
        soundfile.write(tmp_path / "recordings" / "close_door" / f"{speaker}_1.wav", digit(data, speaker=speaker), RATE)
    monkeypatch.chdir(tmp_path)
    summary = corpus.build("iraqi-commands", workers=1)
    assert (summary.clips, summary.copies) == (2, 7)
    rows = rows_of(tmp_path / "out" / "iraqi-commands").values()
    assert {(row["text"], row["dialect"]) for row in rows} == {("سد الباب", "iraqi")}
    assert sum("phase_vocoder" in (row["augmentation"] or "") for row in rows) == 6


def test_the_speech_commands_recipe_reads_an_archive_laid_out_as_the_public_one(data, tmp_path):
    with zipfile.ZipFile(tmp_path / "commit.zip", "w") as archive:
        for speaker in range(1, 31):
            soundfile.write(tmp_path / "clip.wav", digit(data, speaker=speaker), RATE)
            archive.write(tmp_path / "clip.wav", f"repo-commit/dataset/zoom in/{speaker:08d}_NO_01.wav")
        archive.write(data / "noise" / "boiler.flac", "repo-commit/background_noise/boiler.wav")
        archive.writestr("repo-commit/test.csv", "file,class\ndataset/zoom in/00000003_NO_01.wav,zoom in\n")
    text = (catalog.ROOT / "recipes" / "arabic-speech-commands.yaml").read_text("utf-8")
    url = yaml.safe_load(text)["sources"][0]["path"]
    (tmp_path / "recipe.yaml").write_text(text.replace(url, "commit.zip") + "augment: false\n", "utf-8")
    summary = corpus.build(tmp_path / "recipe.yaml", tmp_path / "out", workers=1)
    assert {name: split.speakers for name, split in summary.splits.items()} == {"train": 18, "validation": 6, "test": 6}
    assert {row["text"] for row in rows_of(tmp_path / "out").values()} == {"تكبير"}
