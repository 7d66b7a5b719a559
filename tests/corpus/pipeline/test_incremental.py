import json
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, example, given, settings
from hypothesis import strategies as st

import corpus
from corpus.release.reader import open_release
from schemas.errors import AswatError
from tests.support import copy_digits, rows_of, write_recipe

pytestmark = pytest.mark.usefixtures("warm_workers")
LOOSE = {"max_shrink": 1, "max_rejected_share": 1}


def build(folder, out="out", **options):
    """The summary, and the steps that had anything to do."""
    steps = set()
    summary = corpus.build(
        folder / "recipe.yaml", folder / out, workers=1, progress=lambda s, *_: steps.add(s), **options
    )
    return summary, steps - {"read"}


def inodes(release):
    return {path.stat().st_ino for path in release.glob("data/*")}


@pytest.fixture
def folder(data, tmp_path):
    copy_digits(data, tmp_path / "clips")
    write_recipe(tmp_path, augment={"speed": [0.9]}, labels={"one": "واحد", "six": "ستة"})
    build(tmp_path)
    return tmp_path


def test_no_change_makes_no_version(folder):
    summary, steps = build(folder)
    assert (summary.changed, summary.version, summary.clips, steps) == (False, 1, 10, set())
    clip = next((folder / "clips").glob("*/*"))
    clip.rename(clip.with_name(clip.name.replace("_01", "_77"))).touch()
    summary, steps = build(folder)
    assert (summary.changed, steps) == (False, set())


def test_new_recordings_go_into_new_shards_and_nothing_else_changes(data, folder):
    copy_digits(data, folder / "clips", [1, 9], ["eight"])
    assert build(folder)[0].version == 2
    assert inodes(folder / "out" / "v1") < inodes(folder / "out" / "v2")
    before, after = rows_of(folder / "out" / "v1"), rows_of(folder / "out" / "v2")
    assert before.items() < after.items()
    assert open_release(folder / "out").manifest.labels == ["one", "six", "eight"]
    assert not list((folder / "out" / "private" / "cache" / "audio").iterdir())


def test_corrected_text_and_speaker_sheets_redo_no_audio(folder):
    write_recipe(folder, augment={"speed": [0.9]}, labels={"one": "واحد", "six": "ست"})
    assert build(folder)[1] == {"text", "pack"}
    (folder / "s.csv").write_text("speaker,gender\n" + "".join(f"{n:08d},female\n" for n in range(1, 6)))
    write_recipe(folder, augment={"speed": [0.9]}, labels={"one": "واحد", "six": "ست"}, speakers="s.csv")
    assert build(folder)[1] == {"pack"}
    assert {row["gender"] for row in rows_of(folder / "out").values()} == {"female"}


def test_a_lost_cache_costs_time_but_makes_no_version(folder):
    shutil.rmtree(folder / "out" / "private" / "cache")
    summary, steps = build(folder)
    assert (summary.changed, "render" in steps) == (False, True)


def test_a_damaged_shard_is_not_handed_on(folder):
    shard = next((folder / "out" / "v1").glob("data/test*"))
    expected = rows_of(folder / "out")
    shard.chmod(0o644)
    shard.write_bytes(shard.read_bytes()[:500] + b"!" + shard.read_bytes()[501:])
    assert build(folder)[0].version == 2
    assert rows_of(folder / "out") == expected
    assert corpus.verify(folder / "out") == {"v1": [f"data/{shard.name} does not match its checksum"], "v2": []}


def test_a_lost_register_stops_the_build(folder):
    (folder / "out" / "private" / "register.json").unlink()
    with pytest.raises(AswatError, match=r"register\.json is missing"):
        build(folder)


def test_splits_move_only_when_asked(folder):
    def in_test():
        return {row["speaker_id"] for row in rows_of(folder / "out").values() if row["split"] == "test"}

    before = in_test()
    write_recipe(folder, splits={"train": 0.2, "validation": 0.2, "test": 0.6})
    assert "--resplit" in build(folder)[0].notes[0]
    assert in_test() == before
    build(folder, resplit=True)
    assert len(in_test()) == 3


def test_speakers_named_after_a_first_build_empty_a_split_and_the_note_says_what_to_do(data, tmp_path):
    copy_digits(data, tmp_path / "clips", range(1, 4), takes=range(1, 6))
    corpus.build(write_recipe(tmp_path, {"path": "clips"}), tmp_path / "out", workers=1)
    named = corpus.build(write_recipe(tmp_path), tmp_path / "out", workers=1)
    assert list(named.splits) == ["train"] and "--resplit" in named.notes[0]
    assert len(corpus.build(tmp_path / "recipe.yaml", tmp_path / "out", workers=1, resplit=True).splits) == 3


def test_a_version_number_is_never_used_twice(data, folder):
    copy_digits(data, folder / "clips", [9])
    build(folder)
    shutil.rmtree(folder / "out" / "v2")
    assert build(folder)[0].version == 3


SETTINGS = [
    {"audio": {"loudness_lufs": -20}},
    {"audio": {"padding_seconds": 0.1, "denoise": "always"}},
    {"augment": {"noise_amplitude": [0.005, 0.008], "pitch_shift": [1]}},
    {"augment": False},
    {"seed": 7},
    {"labels": {"one": "وَاحِدْ", "two": "اثنين"}},
]
changes = st.one_of(
    st.tuples(st.just("add"), st.integers(0, 26)),
    st.tuples(st.sampled_from(["edit", "remove", "relabel", "forget"]), st.integers(0, 20)),
    st.tuples(st.just("set"), st.integers(0, len(SETTINGS) - 1)),
)


@settings(max_examples=12, suppress_health_check=list(HealthCheck), phases=[Phase.explicit, Phase.generate])
@given(st.lists(changes, min_size=4, max_size=7))
@example([("forget", 0), ("add", 0), ("edit", 3), ("set", 1), ("forget", 2), ("relabel", 1), ("set", 2), ("remove", 1)])
def test_any_history_ends_as_a_clean_build_with_the_same_splits_does(data, history):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        copy_digits(data, folder / "clips", range(1, 10), ["one"])
        recipe = {"augment": {"speed": [1.1]}, "limits": LOOSE, "labels": {"one": "واحد"}}
        write_recipe(folder, **recipe)
        build(folder)
        for step, (change, number) in enumerate(history):
            files = sorted((folder / "clips").glob("*/*"))
            file = files[number % len(files)]
            if change == "add":
                copy_digits(data, folder / "clips", [1 + number // 2], [("two", "six")[number % 2]])
            elif change == "edit":
                shutil.copyfile(data / "speech-commands-digits" / "nine" / f"{20 + step:08d}_NO_01.flac", file)
            elif change == "remove":
                file.unlink()
            elif change == "relabel":
                (folder / "clips" / f"new{step}").mkdir()
                file.rename(folder / "clips" / f"new{step}" / file.name)
            elif change == "forget":
                speakers = sorted({row["speaker_id"] for row in rows_of(folder / "out").values()})
                corpus.forget(folder / "out", speakers[number % len(speakers)], confirm=True)
            else:
                recipe |= SETTINGS[number]
                write_recipe(folder, **recipe)
            if step % 3 != 1 or step == len(history) - 1:  # sometimes two changes come between builds
                build(folder)

        register = json.loads((folder / "out" / "private" / "register.json").read_text())
        (folder / "clean" / "private").mkdir(parents=True)
        (folder / "clean" / "private" / "register.json").write_text(json.dumps(register | {"last_version": 0}))
        clean, _ = build(folder, "clean")
        assert rows_of(folder / "out") == rows_of(folder / "clean")
        assert open_release(folder / "out").manifest.splits == clean.splits
        assert not any(corpus.verify(folder / "out").values())
