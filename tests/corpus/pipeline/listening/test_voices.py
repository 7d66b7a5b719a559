from collections import defaultdict
from contextlib import closing

import pytest

import corpus
from corpus.audit.auditing import audit
from corpus.pipeline.listening.passes import TABLES
from corpus.pipeline.store import Store
from corpus.release.folder import CorpusFolder
from schemas.errors import AswatError
from tests.talks import TINY, build, spoken_in, turn, write_talk

pytestmark = pytest.mark.usefixtures("warm_workers")
CASTS = ((1, 9), (5, 13), (9, 13))
THIRDS = {"train": 0.34, "validation": 0.33, "test": 0.33}


def conversation(path, cast, pauses=(0.5, 0.9), takes=(1, 2, 3)):
    return write_talk(path, [turn(speaker, take) for take in takes for speaker in cast], pauses)


def test_clips_are_cut_where_another_speaker_breaks_in(data, tmp_path):
    times = conversation(tmp_path / "talks" / "talk.wav", CASTS[0], (0.1, 0.15))
    assert len(build(tmp_path)[1]) < 6
    _, rows, _ = build(tmp_path, voices=True)
    assert [spoken_in(row, times) for row in rows] == [[index] for index in range(6)]
    assert [row["speaker_id"] for row in rows] == [rows[0]["speaker_id"], rows[1]["speaker_id"]] * 3
    assert rows[0]["speaker_id"] != rows[1]["speaker_id"]
    assert {row["speaker_source"] for row in rows} == {"model"}


def test_a_recording_stays_in_one_split_and_is_heard_once(data, tmp_path):
    for number, cast in enumerate(CASTS):
        conversation(tmp_path / "talks" / f"{number}.wav", cast)
    summary, rows, _ = build(tmp_path, voices=True, splits=THIRDS)
    splits, speakers = defaultdict(set), defaultdict(set)
    for row in rows:
        splits[row["recording_id"]].add(row["split"])
        speakers[row["recording_id"]].add(row["speaker_id"])
    assert sorted(map(sorted, splits.values())) == [["test"], ["train"], ["validation"]]
    assert list(map(len, speakers.values())) == [2, 2, 2] and summary.speakers == 6
    assert any("one voice may be in both" in note for note in summary.notes)

    _, again, steps = build(tmp_path, voices=True, splits=THIRDS, description="Another card")
    assert again == rows and "voices" not in steps


def test_a_named_speaker_is_never_overruled(data, tmp_path):
    conversation(tmp_path / "talks" / "talk.wav", CASTS[0])
    _, rows, steps = build(tmp_path, {"path": "talks", "speaker": "huda"}, voices=True)
    assert {(row["speaker_id"], row["speaker_source"]) for row in rows} == {("speaker_0001", "person")}
    assert "model" not in steps


def test_forget_erases_voices_and_all_that_was_heard_in_the_recording(data, tmp_path):
    for number, cast in enumerate(CASTS):
        conversation(tmp_path / "talks" / f"{number}.wav", cast, takes=range(1, 5))
    settings = {"voices": True, "transcribe": {"model": TINY, "min_confidence": 0}}
    _, rows, _ = build(tmp_path, **settings)
    folder, gone = CorpusFolder.existing(tmp_path / "out"), rows[0]["recording_id"]
    audit(folder.root)
    with closing(Store(folder.private / "reports" / "cache")) as store:
        vectors = list(store.table("voices", bytes).values())
    drafts = {row["text"] for row in rows if row["recording_id"] == gone}
    drafts -= {None, *(row["text"] for row in rows if row["recording_id"] != gone)}
    assert vectors and drafts

    corpus.forget(folder.root, rows[0]["speaker_id"], confirm=True)
    left = b"".join(path.read_bytes() for path in folder.root.rglob("*") if path.is_file())
    assert not any(vector in left for vector in vectors)
    assert not any(draft.encode() in left for draft in drafts)
    with closing(Store(folder.cache)) as store:
        assert not any(key.startswith(gone) for table in TABLES for key in store.table(table, object))
    _, after, steps = build(tmp_path, **settings)
    assert after == [row for row in rows if row["recording_id"] != gone]
    assert not steps & {"voices", "transcribe"}


def test_a_missing_encoder_stops_the_build_before_any_work(tmp_path):
    with pytest.raises(AswatError, match=r"voices\.model: there is no file at"):
        build(tmp_path, voices={"model": "wespeaker.onnx"})
    assert not (tmp_path / "out").exists()
