import shutil

import numpy as np
import pytest
import soundfile

import corpus
from corpus.pipeline import forget as erasing
from schemas.errors import AswatError
from tests.support import PATTERN, RATE, copy_digits, digit, notices, rows_of, write_recipe

pytestmark = pytest.mark.usefixtures("warm_workers")
NAME = "Zainab"


def everything_in(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def add_clip(data, folder, label, take=1):
    (folder / "clips" / label).mkdir(exist_ok=True)
    source = data / "speech-commands-digits" / label / f"00000020_NO_{take:02d}.flac"
    return shutil.copyfile(source, folder / "clips" / label / f"{NAME}_NO_{take}.flac")


@pytest.fixture
def folder(data, tmp_path):
    """Two versions with other audio, both holding NAME, in train, who also has a broken file."""
    copy_digits(data, tmp_path / "clips")
    add_clip(data, tmp_path, "one")
    (tmp_path / "clips" / "one" / f"{NAME}_NO_9.flac").write_text("broken")
    settings = {"augment": {"speed": [0.9]}, "splits": {"train": 1, "test": ["00000001"]}, "labels": {"two": "اثنان"}}
    corpus.build(write_recipe(tmp_path, **settings), tmp_path / "out", workers=1)
    add_clip(data, tmp_path, "two")
    corpus.build(write_recipe(tmp_path, **settings, audio={"loudness_lufs": -20}), tmp_path / "out", workers=1)
    return tmp_path


def their_rows(folder):
    pseudonym = corpus.forget(folder / "out", NAME).pseudonym
    rows = [row for version in ("v1", "v2") for row in rows_of(folder / "out" / version).values()]
    return [row for row in rows if row["speaker_id"] == pseudonym]


def test_without_yes_it_only_shows(folder, aswat):
    before = rows_of(folder / "out")
    shown = aswat("forget", folder / "out", "--speaker", NAME, status=1)
    assert [line.split()[:2] for line in shown.stdout.splitlines()[2:4]] == [["v1", "1"], ["v2", "2"]]
    assert "--yes" in shown.stderr
    assert rows_of(folder / "out") == before
    assert "no speaker Nobody" in aswat("forget", folder / "out", "--speaker", "Nobody", "--yes", status=1).stderr


def test_no_byte_of_the_speaker_is_left_and_the_others_are_untouched(data, folder, aswat):
    theirs, out = their_rows(folder), folder / "out"
    others = {version: [r for r in rows_of(out / version).values() if r not in theirs] for version in ("v1", "v2")}
    traces = [NAME.encode(), "اثنان".encode(), *(row["audio"]["bytes"][2000:2064] for row in theirs)]
    assert len(theirs) == 6
    assert all(trace in everything_in(out) for trace in traces)

    aswat("forget", out, "--speaker", NAME.lower(), "--yes")
    assert not any(trace in everything_in(out) for trace in traces)
    assert {version: list(rows_of(out / version).values()) for version in others} == others
    assert corpus.verify(out) == {"v1": [], "v2": []}
    assert [(m.splits["train"].clips, m.erasures) for m in corpus.versions(out)] == [(8, 1), (8, 1)]

    add_clip(data, folder, "nine")
    steps = set()
    summary = corpus.build(folder / "recipe.yaml", out, workers=1, progress=lambda step, *_: steps.add(step))
    assert (summary.changed, summary.rejects, steps) == (False, {"forgotten": 4}, {"read"})
    assert not any(trace in everything_in(out) for trace in traces)


def test_their_recordings_stay_out_under_another_name(folder):
    corpus.forget(folder / "out", their_rows(folder)[0]["speaker_id"], confirm=True)
    (folder / "clips" / "two" / f"{NAME}_NO_1.flac").rename(folder / "clips" / "two" / "Somebody_NO_1.flac")
    assert corpus.build(folder / "recipe.yaml", folder / "out", workers=1).clips == 10


@pytest.mark.parametrize("step", ["erase_copies", "write_provenance"])
def test_the_next_build_finishes_an_interrupted_erasure(folder, monkeypatch, step):
    sounds = [row["audio"]["bytes"][2000:2064] for row in their_rows(folder)]
    with monkeypatch.context() as patch:
        patch.setattr(erasing, step, lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            corpus.forget(folder / "out", NAME, confirm=True)
    corpus.build(folder / "recipe.yaml", folder / "out", workers=1)
    assert not any(trace in everything_in(folder / "out") for trace in (NAME.encode(), *sounds))
    assert corpus.verify(folder / "out") == {"v1": [], "v2": []}


def test_copies_unpacked_from_an_archive_are_erased_too(data, tmp_path):
    copy_digits(data, tmp_path / "clips")
    original = add_clip(data, tmp_path, "one").read_bytes()
    shutil.make_archive(tmp_path / "all", "zip", tmp_path / "clips")
    recipe = write_recipe(tmp_path, {"path": "all.zip", "pattern": PATTERN})
    corpus.build(recipe, tmp_path / "out", workers=1)
    assert original in everything_in(tmp_path / "out")
    corpus.forget(tmp_path / "out", NAME, confirm=True)

    later = add_clip(data, tmp_path, "two").read_bytes()
    shutil.make_archive(tmp_path / "all", "zip", tmp_path / "clips")
    assert corpus.build(recipe, tmp_path / "out", workers=1).clips == 10
    assert not any(trace in everything_in(tmp_path / "out") for trace in (original, later, NAME.encode()))


def test_their_rows_go_from_an_archives_sheets_and_stay_out(data, tmp_path):
    def build():
        files = sorted(path.relative_to(clips) for path in clips.glob("*/*.flac"))
        rows = [f"{file},{file.stem.partition('_')[0]}\n" for file in files]
        (clips / "clips.csv").write_text("".join(["path,speaker\n", *rows, f"lost.flac,{NAME}\n"]))
        shutil.make_archive(tmp_path / "all", "zip", clips)
        return corpus.build(write_recipe(tmp_path, {"path": "all.zip"}), tmp_path / "out", workers=1)

    def is_traced():
        return any(trace in everything_in(tmp_path / "out") for trace in (NAME.encode(), b"0770123"))

    clips = tmp_path / "clips"
    copy_digits(data, clips)
    add_clip(data, tmp_path, "one")
    others = "".join(f"{n:08d},yes,\n" for n in range(1, 6))
    (clips / "speakers.csv").write_text(f"speaker,consent,phone\n{NAME},yes,0770123\n{others}")
    assert build().clips == 11 and is_traced()
    corpus.forget(tmp_path / "out", NAME, confirm=True)
    assert not is_traced()
    assert not build().changed and not is_traced()
    add_clip(data, tmp_path, "two")
    assert build().clips == 10 and not is_traced()


def test_a_row_that_keeps_a_forgotten_channel_out_stays(data, tmp_path):
    (tmp_path / "calls").mkdir()
    soundfile.write(tmp_path / "calls/a.wav", np.stack([digit(data, speaker=n) for n in (1, 2)], axis=1), RATE)
    (tmp_path / "calls/calls.csv").write_text(f"path,channel,speaker\na.wav,1,Omar\na.wav,2,{NAME}\n")
    shutil.make_archive(tmp_path / "all", "zip", tmp_path / "calls")
    recipe = write_recipe(tmp_path, {"path": "all.zip", "channels": "speakers"})
    assert corpus.build(recipe, tmp_path / "out", workers=1).clips == 2
    corpus.forget(tmp_path / "out", NAME, confirm=True)
    assert corpus.build(recipe, tmp_path / "out", workers=1).clips == 1
    assert NAME in next((tmp_path / "out").glob("private/sources/*/files/calls.csv")).read_text()


def test_in_a_conversation_only_their_turns_and_what_overlaps_them_go(data, tmp_path):
    (tmp_path / "clips").mkdir()
    soundfile.write(tmp_path / "clips/talk.wav", np.concatenate([digit(data, speaker=n) for n in range(1, 5)]), RATE)
    turns = [(0, 1, "Omar"), (1, 1.5, NAME), (2, 1, "Omar"), (3, 1, "Omar")]
    lines = [f"SPEAKER talk 1 {start} {length} <NA> <NA> {name} <NA> <NA>\n" for start, length, name in turns]
    (tmp_path / "clips" / "talk.rttm").write_text("".join(lines))
    recipe = write_recipe(tmp_path, {"path": "clips"})
    assert corpus.build(recipe, tmp_path / "out", workers=1).clips == 4
    corpus.forget(tmp_path / "out", NAME, confirm=True)
    assert not corpus.build(recipe, tmp_path / "out", workers=1).changed
    assert sorted(row["start"] for row in rows_of(tmp_path / "out").values()) == [0, 3]


def test_withdrawn_consent_is_no_shrinkage_and_a_purge_is_owed_until_forget(data, tmp_path):
    def build(refusing):
        sheet = "".join(f"{n:08d},{'no' if n in refusing else 'yes'}\n" for n in range(1, 6))
        (tmp_path / "speakers.csv").write_text("speaker,consent\n" + sheet)
        summary = corpus.build(write_recipe(tmp_path, speakers="speakers.csv"), tmp_path / "out", workers=1)
        return summary.clips, sum("purge is owed" in note for note in summary.notes)

    copy_digits(data, tmp_path / "clips")
    assert build({5}) == (8, 0)
    assert build({4, 5}) == (6, 1)
    assert build({4, 5}) == (6, 1)
    assert set(notices(tmp_path / "out").values()) == {"no_consent"}
    corpus.forget(tmp_path / "out", "00000004", confirm=True)
    assert build({4, 5}) == (6, 0)
    with pytest.raises(AswatError, match="purge is owed"):
        build({1, 2, 3, 4, 5})
