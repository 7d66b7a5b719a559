import json
import os
import shutil

import pytest

from corpus.ingest.layouts import READERS
from corpus.ingest.sheets.rows import Row, Sheet
from schemas.errors import AswatError
from tests.corpus.ingest.collection import kinds, said, sound, stretches, write_files


def test_a_plain_folder_says_nothing_of_its_files(put, plan):
    put("Ahmed 07701234567/zero.wav")
    assert said(plan(), "speaker", "label", "text", "extra") == {"Ahmed 07701234567/zero.wav": (None, None, None, ())}


def test_clutter_loops_and_outputs_are_ignored(put, plan, tmp_path):
    put("._a.wav", "__MACOSX/a.wav", ".trash/b.wav", "old/private/sources/x/c.wav", "noise/n.wav", "drafts/d.wav")
    clutter = dict.fromkeys([".DS_Store", "Thumbs.db", "~$s.xlsx", "LICENSE"], "x")
    folder = put("a.WAV", others=clutter | {"voice note": sound("v")})
    write_files(tmp_path, ["neighbour.wav", "elsewhere/e.wav"])
    for name, target in {"loop": ".", "up": "..", "self.wav": "self.wav", "linked": "../elsewhere"}.items():
        (folder / name).symlink_to(target)
    os.mkfifo(folder / "pipe.wav")
    result = plan("exclude: drafts", "augment: {noise: {path: in/noise}}")
    assert list(said(result, "text")) == ["a.WAV", "linked/e.wav", "voice note"]
    assert result.rejected == result.flagged == []


def test_a_name_that_is_not_utf8_can_be_reported(put, plan):
    put(os.fsdecode("صفر.wav".encode("cp1256")))
    (recording,) = plan('pattern: "{speaker}"').recordings
    assert recording.source.isascii()
    assert recording.utterances[0].speaker.name.isascii()
    assert os.access(recording.path, os.R_OK)


def test_a_missing_source_or_sheet_is_an_error(put, plan):
    with pytest.raises(AswatError, match="the source in does not exist"):
        plan()
    put("a.wav")
    with pytest.raises(AswatError, match=r"the sheet s\.csv does not exist"):
        plan("metadata: s.csv")


def test_a_pattern_gives_fields_and_labels_their_words(put, plan):
    put("zero/007_NO_1_F.flac", "zero/Ahmed/008_NO_1_M.wav", "stray.wav")
    result = plan('pattern: "{label}/{speaker}_NO_{phone}_{gender}.wav"', "labels: {zero: صفر}")
    assert stretches(result, "label", "text", "speaker", "gender", "extra") == [("zero", "صفر", "007", "female", ())]
    assert kinds(result.rejected) == [
        ("stray.wav", "pattern_mismatch"),
        ("zero/Ahmed/008_NO_1_M.wav", "pattern_mismatch"),
    ]


def test_a_name_never_slips_into_a_label(put, plan):
    put("huda_stop_1.wav", "abu_ali_stop_1.wav", "huda_close_door_1.wav", "um_ali_go_1.wav")
    result = plan('pattern: "{speaker}_{label}_{take}"')
    assert stretches(result, "speaker", "label") == [("abu_ali", "stop"), ("huda", "close_door"), ("huda", "stop")]
    assert kinds(result.rejected) == [("um_ali_go_1.wav", "ambiguous_path")]
    assert not plan('pattern: "{speaker}_{label}_{take}"', "labels: {go: روح}").rejected


def test_a_sheet_corrects_a_path(put, plan):
    put("yes/a.wav", "no/b.wav", others={"s.csv": "path,label\na,no\nb,no"})
    result = plan('pattern: "{label}/*"')
    assert set(said(result, "label").values()) == {"no"}
    assert kinds(result.flagged) == [("yes/a.wav", "conflicting_label")]


def test_transcripts_beside_files_or_in_a_folder_of_their_own(put, plan):
    texts = {
        "a.txt": "سد\r\nالباب\r\n".encode("cp1256"),
        "b.LAB": "10 20 ثلاثون",
        "txt/c.txt": "جيم",
        "txt/x/d.txt": "دال",
        "e.txt": "",
        "z.lab": "x",
    }
    put("a.wav", "b.wav", "wav/c.wav", "wav/x/d.wav", "wav/y/d.wav", "e.wav", others=texts)
    result = plan()
    assert list(said(result, "text").values()) == ["سد الباب", "10 20 ثلاثون", None, "جيم", "دال", None]
    assert said(result, "lines")["a.wav"] == ("سد", "الباب")
    assert kinds(result.flagged) == [("z.lab", "annotation_without_file")]


def test_buckwalter_marks_transcripts_and_not_label_words(put, plan):
    put("zero/a.wav", "zero/b.wav", others={"zero/a.txt": "Sifor"})
    result = plan('pattern: "{label}/*"\nbuckwalter: true', "labels: {zero: صفر}")
    assert stretches(result, "text", "buckwalter") == [("Sifor", True), ("صفر", False)]


def test_real_common_voice(data, plan):
    result = plan(path=data / "common-voice-ar")
    assert (len(result.recordings), result.rejected, result.flagged) == (100, [], [])
    assert len(set(stretches(result, "speaker"))) == 49
    assert ("رأيت فتاة واقفة تحت الشجرة.", "female", "twenties") in stretches(result, "text", "gender", "age_group")


def test_new_common_voice(put, plan):
    header = "client_id\tpath\tsentence_id\tsentence\tsentence_domain\tage\tgender\taccents\tvariant\tlocale\n"
    row = "c1\t{}.mp3\tf00\tنعم\t\tfourties\tfemale_feminine\tEgyptian Arabic\t\tar\n"
    sheets = {
        "validated.tsv": header + row.format("a"),
        "train.tsv": header + row.format("a"),
        "invalidated.tsv": header + row.format("b"),
    }
    put("clips/a.mp3", "clips/b.mp3", others=sheets | {"clip_durations.tsv": "clip\tduration[ms]\na.mp3\t20"})
    result = plan()
    assert stretches(result, "text", "age_group", "gender", "dialect") == [("نعم", "forties", "female", "egyptian")]
    assert (kinds(result.rejected), result.flagged) == ([("clips/b.mp3", "not_validated")], [])


def test_kaldi_never_runs_a_command(put, plan, tmp_path):
    write_files(tmp_path, ["audio/a.wav", "audio/b.flac", "audio/c.wav"])
    scp = f"a {tmp_path}/audio/a.wav\nb flac -cds audio/b.flac |\n"
    scp += f"c sox audio/c.wav -t wav - trim 5 |\nd touch {tmp_path}/ran |\n"
    put(others={"wav.scp": scp, "text": "a سد الباب\nb نعم\n", "utt2spk": "a s1\nb b\n", "spk2gender": "s1 f\n"})
    result = plan()
    assert stretches(result, "speaker", "text", "gender") == [("s1", "سد الباب", "female"), (None, "نعم", None)]
    assert kinds(result.flagged) == [("wav.scp, line 3", "command_not_run"), ("wav.scp, line 4", "command_not_run")]
    assert not (tmp_path / "ran").exists()


def test_kaldi_segments(put, plan):
    files = {
        "wav.scp": "r /old/machine/wav/r.wav",
        "segments": "u2 r 1.5 -1\nu1 r 0.25 1",
        "text": "u1 نعم\nu2 لا",
        "utt2spk": "u1 s1\nu2 s2",
    }
    put(others={f"data/train/{name}": text for name, text in files.items()} | {"wav/r.wav": sound("r", 2)})
    assert stretches(plan(), "span_ms", "speaker", "text") == [((250, 1000), "s1", "نعم"), ((1500, 2000), "s2", "لا")]


def test_a_new_layout_is_one_reader(put, plan, monkeypatch):
    def read(folder, name, notices):
        path, text = (folder / "PROMPTS").read_text().split(maxsplit=1)
        return Sheet(f"{name}PROMPTS", folder, [Row(f"{name}PROMPTS", 1, {"path": path, "text": text})], {"path": ""})

    monkeypatch.setitem(READERS, "PROMPTS", read)
    put("wav/a.wav", "wav/b.wav", others={"etc/PROMPTS": "a open the door"})
    result = plan()
    assert (said(result, "text"), kinds(result.rejected)) == ({"wav/a.wav": "open the door"}, [("wav/b.wav", "no_row")])


@pytest.mark.parametrize("path", ["in", "in/manifest.json"])
def test_nemo(put, plan, tmp_path, path):
    write_files(tmp_path, ["far/c.wav"])
    rows = [
        {"audio_filepath": str(tmp_path / "far/c.wav"), "duration": 9, "text": "جيم", "speaker": 3},
        {"audio_filepath": "a.wav", "offset": 1, "duration": 0.5, "text": "ألف"},
    ]
    put("a.wav", others={"manifest.json": "\n".join(map(json.dumps, rows))})
    assert stretches(plan(path=path), "span_ms", "speaker", "text") == [(None, "3", "جيم"), ((1000, 1500), None, "ألف")]


def test_audiofolder(put, plan):
    sheets = {
        "train/metadata.csv": "file_name,transcription\na.wav,نعم",
        "test/metadata.jsonl": '{"file_name": "a.wav", "sentence": "لا"}',
    }
    put("train/a.wav", "test/a.wav", others=sheets)
    assert said(plan(), "text", "label") == {"test/a.wav": ("لا", None), "train/a.wav": ("نعم", None)}


def test_one_recording_is_a_source(put, plan):
    put("a.wav", "b.wav", others={"a.txt": "نعم"})
    assert said(plan(path="in/a.wav"), "text") == {"a.wav": "نعم"}


def test_each_channel_is_a_speaker(put, plan):
    calls = {name: sound(name, channels=2) for name in ("a.wav", "b.wav", "c.wav")}
    sheet = "file,channel,speaker,speaker 1,speaker 2,gender\na,,,Ali,Huda,M\n"
    sheet += "b,1,Ali,,,\nb,right,Zaid,,,M\nc,,,,,\nd,,Ali,,,\nbad,,,,,"
    put("d.wav", others=calls | {"s.csv": sheet, "bad.wav": "not audio"})
    result = plan("channels: speakers")
    assert stretches(result, "channel", "speaker", "gender") == [
        (0, "Ali", None), (1, "Huda", None), (0, "Ali", None), (1, "Zaid", "male"),
        (0, "c.wav#channel 1", None), (1, "c.wav#channel 2", None), (None, "Ali", None),
    ]  # fmt: skip
    assert [notice.source for notice in result.rejected] == ["in/bad.wav"]


def scopes(plan):
    return {recording.source: recording.utterances[0].speaker.scope for recording in plan.recordings}


def test_sources_keep_their_speakers_apart_and_their_scopes(plan, tmp_path):
    write_files(tmp_path, ["x/clips/a.wav", "y/clips/b.wav"])
    before = scopes(plan("speaker: 1", path="y/clips"))["y/clips/b.wav"]
    both = scopes(plan("speaker: 1", "  - {path: y/clips, speaker: 1}", path="x/clips"))
    assert both["y/clips/b.wav"] == before != both["x/clips/a.wav"]
    shutil.move(tmp_path / "y/clips", tmp_path / "renamed")
    assert scopes(plan("speaker: 1", path="renamed")) == {"renamed/b.wav": before}
    one = plan("speaker: 1\nname: all", "  - {path: renamed, speaker: 1, name: all}", path="x/clips")
    assert set(scopes(one).values()) == {"all"}


def test_a_file_in_two_sources_is_planned_once(put, plan):
    put("zero/s1_1.wav", "talk.wav")
    result = plan('pattern: "{label}/{speaker}_{take}"', "  - in")
    assert (said(result, "label"), result.rejected) == ({"talk.wav": None, "zero/s1_1.wav": "zero"}, [])


def test_notes_in_another_folder_are_not_transcripts(put, plan):
    put("audio/Ali.wav", others={"contacts/Ali.txt": "0770 123 4567"})
    assert said(plan(), "text") == {"audio/Ali.wav": None}


def test_sheets_and_archives_that_are_not_read_are_named(put, plan):
    put("a.wav", others={"s.csv": "Stimulus,Said\na.wav,نعم", "old.csv": "file,text\nz.wav,لا", "more.zip": "PK"})
    assert kinds(plan().flagged) == [
        ("more.zip", "unopened_archive"),
        ("old.csv", "unused_sheet"),
        ("s.csv", "unused_sheet"),
    ]


def test_one_sheet_can_serve_two_sources(plan, tmp_path):
    write_files(tmp_path, ["in/a.wav", "other/b.wav"], {"s.csv": "file,speaker\nin/a.wav,1\nother/b.wav,1"})
    result = plan("metadata: s.csv", "  - {path: other, metadata: s.csv}")
    assert scopes(result) == {"in/a.wav": "in", "other/b.wav": "other"}
