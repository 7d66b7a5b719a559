import re

import pytest

from corpus.release.notices import read_notices
from schemas.errors import AswatError
from tests.talks import TINY, build, clear_sentences, spoken_in, write_talk

pytestmark = pytest.mark.usefixtures("warm_workers")
SETTINGS = {"transcribe": {"model": TINY}, "audio": {"max_seconds": 10}}
UNSAID = "لم يقل أحد هذه الجملة قط."


@pytest.fixture
def spoken(data):
    return clear_sentences()


def aligned(folder, text, **settings):
    (folder / "talks" / "talk.txt").write_text(text, "utf-8")
    return build(folder, **SETTINGS | settings)[1:]


def test_sentences_carry_the_person_s_text_and_doubts_are_listed(spoken, tmp_path):
    times, texts = write_talk(tmp_path / "talks" / "talk.wav", spoken), [sentence.text for sentence in spoken]
    rows, _ = aligned(tmp_path, " ".join(texts), splits={"test": 1})
    assert [(row["text"], row["text_source"]) for row in rows] == [(text, "person") for text in texts]
    for row, (start, end) in zip(rows, times, strict=True):
        assert start - 0.5 < row["start"] <= start + 0.05 and end - 0.05 <= row["end"] < end + 0.5

    rows, steps = aligned(tmp_path, "\n".join([*texts[:2], UNSAID, *texts[2:5], *texts[6:]]), splits={"test": 1})
    assert [(row["text"], spoken_in(row, times)) for row in rows] == [(texts[i], [i]) for i in (0, 1, 2, 3, 4, 6, 7)]
    assert "align" in steps and "transcribe" not in steps
    private = tmp_path / "out" / "private"
    (flag,) = (flag for flag in read_notices(private / "flagged.csv") if flag.kind == "sentence_not_placed")
    assert UNSAID in flag.detail
    assert "tight_borders" not in (private / "flagged.csv").read_text("utf-8")
    (left_out,) = read_notices(private / "rejected.csv")
    start, end = map(float, left_out.source.partition("#t=")[2].split(","))
    assert (left_out.kind, spoken_in({"start": start, "end": end}, times)) == ("not_aligned", [5])

    rows, _ = aligned(tmp_path, "\n".join([*texts[:3], UNSAID, *texts[4:]]), splits={"test": 1})
    assert [row["text"] for row in rows] == texts[:3] + texts[4:]

    with pytest.raises(AswatError, match="is the text another recording's"):
        aligned(tmp_path, f"{UNSAID} الطقس بارد جدا في الشتاء. ذهب الولد إلى المدرسة.")


def test_hardly_any_pause_is_needed(spoken, tmp_path):
    times = write_talk(tmp_path / "talks" / "talk.wav", spoken, (0.05, 0.25))
    rows, _ = aligned(tmp_path, "\n".join(sentence.text for sentence in spoken))
    assert len(rows) >= 6
    assert "tight_borders" in {flag.kind for flag in read_notices(tmp_path / "out" / "private" / "flagged.csv")}
    assert all([spoken[i].text for i in spoken_in(row, times)] == [row["text"]] for row in rows)


def test_a_text_without_full_stops_is_divided_at_pauses(spoken, tmp_path):
    times = write_talk(tmp_path / "talks" / "talk.wav", spoken)
    words = [re.sub("[.؟]", "", sentence.text).split() for sentence in spoken]
    rows, _ = aligned(tmp_path, " ".join(word for own in words for word in own))
    assert all(row["duration"] <= 10 for row in rows)
    assert " ".join(row["text"] for row in rows).split() == [word for own in words for word in own]
    for row in rows:
        assert set(row["text"].split()) <= {word for index in spoken_in(row, times) for word in words[index]}


def test_without_a_recogniser_the_advice_is_to_add_one(spoken, tmp_path):
    write_talk(tmp_path / "talks" / "talk.wav", spoken)
    with pytest.raises(AswatError, match="add `transcribe` to the recipe"):
        aligned(tmp_path, spoken[0].text, transcribe=None)
