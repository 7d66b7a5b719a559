import shutil

import pytest
import soundfile

import corpus
from corpus.audit.auditing import audit
from corpus.audit.decisions import Decided, save_decisions
from corpus.release.folder import CorpusFolder
from corpus.release.provenance import Origin
from schemas.audit import Decision
from schemas.errors import AswatError
from schemas.register import Stretch
from tests.corpus.audit.corpora import WORDS, build, decide, desk, flags, place, write_talk
from tests.support import PATTERN, RATE, copy_digits, digit, notices

ONE = place("one", 1)
TALK = {"path": "clips", "pattern": "{speaker}.wav"}
JOINING = {"min_pause_seconds": 1.8}  # puts the talk's first two words in one clip


@pytest.fixture
def rows(data, tmp_path):
    copy_digits(data, tmp_path / "clips")
    return build(tmp_path, labels=WORDS)


@pytest.fixture
def talk(data, tmp_path):
    write_talk(data, tmp_path / "clips/Huda.wav")
    return lambda **audio: sorted(build(tmp_path, TALK, audio=audio, limits={"max_shrink": 1}).values(), key=start)


def start(row):
    return row["start"]


def decisions(folder):
    return folder / "out/private/decisions.jsonl"


def test_corrections_outlast_new_settings_and_a_renamed_file(rows, tmp_path):
    decide(tmp_path, rows[ONE], text="وَاحِدْ")
    decide(tmp_path, rows[ONE], speaker="00000002")
    decide(tmp_path, rows[place("six", 3)], "reject")
    (tmp_path / ONE).rename(tmp_path / place("one", 1, 7))
    audio = {"vad": "webrtc", "padding_seconds": 0.2, "sample_rate": 8000}
    after = build(tmp_path, labels=WORDS, audio=audio, limits={"max_shrink": 1})
    row = after[place("one", 1, 7)]
    assert (row["text_diacritized"], row["text_source"], row["diacritics_source"]) == ("وَاحِدْ", "person", "person")
    assert all(row[column] == after[place("one", 2)][column] for column in ("speaker_id", "split"))
    assert notices(tmp_path / "out") == {place("six", 3): "rejected_in_review"}


@pytest.mark.parametrize("in_sheet", [False, True])
def test_a_text_that_spells_out_the_label_follows_it(data, tmp_path, in_sheet):
    paths = copy_digits(data, tmp_path / "clips")
    source, settings = {"path": "clips", "pattern": PATTERN}, {"labels": WORDS}
    if in_sheet:
        lines = [f"{path.parent.name}/{path.name},{WORDS[path.parent.name]}" for path in paths]
        (tmp_path / "clips.csv").write_text("\n".join(["path,text", *lines]), "utf-8")
        source, settings = source | {"metadata": "clips.csv"}, {}
    assert decide(tmp_path, build(tmp_path, source, **settings)[ONE], label="six")["text"] == WORDS["six"]
    after = build(tmp_path, source, **settings)
    assert all(after[ONE][column] == after[place("six", 1)][column] for column in ("label", "text", "phonemes"))


def test_rejects_do_not_count_against_the_limits(rows, tmp_path):
    for speaker in range(1, 5):
        decide(tmp_path, rows[place("one", speaker)], "reject")
    assert len(build(tmp_path, labels=WORDS)) == 6


def test_undoing_a_whole_speaker_keeps_what_was_decided_on_their_other_clips(rows, tmp_path):
    other = place("six", 1)
    decide(tmp_path, rows[other], text="سته")
    decide(tmp_path, rows[ONE], speaker="00000002", whole_speaker=True)
    assert desk(tmp_path).queue("all", other)["items"][0]["speaker"] == "00000002"
    decide(tmp_path, rows[ONE], "undo")
    after = build(tmp_path, labels=WORDS)
    assert (after[ONE], after[other]["speaker_id"], after[other]["text"]) == (rows[ONE], rows[ONE]["speaker_id"], "سته")


def test_a_clip_given_to_somebody_without_consent_is_left_out(data, tmp_path):
    copy_digits(data, tmp_path / "clips")
    answers = [f"{speaker:08d},{'no' if speaker == 5 else 'yes'}" for speaker in range(1, 6)]
    (tmp_path / "people.csv").write_text("\n".join(["speaker,consent", *answers]))
    decide(tmp_path, build(tmp_path, speakers="people.csv")[ONE], speaker="00000005")
    assert ONE not in build(tmp_path, speakers="people.csv", limits={"max_shrink": 1})
    assert notices(tmp_path / "out")[ONE] == "no_consent"


@pytest.mark.parametrize("reason, typed", [("no_consent", "00000005"), ("forgotten", "clips/00000005")])
def test_nor_is_it_published_when_they_are_recognised_in_another_source(data, tmp_path, reason, typed):
    copy_digits(data, tmp_path / "clips")
    write_talk(data, tmp_path / "talks/host.wav")
    answers = [f"{speaker:08d},{'no' if (speaker, reason) == (5, 'no_consent') else 'yes'}" for speaker in range(1, 6)]
    (tmp_path / "people.csv").write_text("\n".join(["speaker,consent", *answers]))
    sources = [{"path": "clips", "pattern": PATTERN, "speakers": "people.csv"}, TALK | {"path": "talks"}]
    settings = {"sources": sources, "limits": {"max_shrink": 1}}
    rows = build(tmp_path, **settings)
    if reason == "forgotten":
        corpus.forget(tmp_path / "out", "00000005", confirm=True)
    theirs, guests, *_ = (where for where in rows if where.startswith("talks"))
    decide(tmp_path, rows[theirs], speaker=typed)
    decide(tmp_path, rows[guests], speaker="guest")
    after = build(tmp_path, **settings)
    assert guests in after and theirs not in after
    assert reason in notices(tmp_path / "out").values()
    assert "00000005" not in (tmp_path / "out/private/register.json").read_text()


def test_a_file_that_has_changed_since_its_review_is_flagged_until_it_is_reviewed_again(data, rows, tmp_path):
    decide(tmp_path, rows[ONE], "reject")
    soundfile.write(tmp_path / ONE, digit(data, "one", 1, 2), RATE)
    again = build(tmp_path, labels=WORDS)[ONE]
    assert (flags(tmp_path)[0].source, flags(tmp_path)[0].kind) == (ONE, "review_again")
    decide(tmp_path, again)
    assert ONE in build(tmp_path, labels=WORDS)
    assert ONE not in notices(tmp_path / "out", "flagged")


def test_a_text_stays_on_its_piece_when_the_padding_moves_its_times(talk, tmp_path):
    before = talk()
    decide(tmp_path, before[1], text="ستة")
    after = talk(padding_seconds=0.1)
    assert after[1]["id"] != before[1]["id"]
    assert [row["text"] for row in after] == [None, "ستة", None, None]


@pytest.mark.parametrize(
    "start, end, found", [(10.5, 14.5, "newer"), (12.3, 15, "newer"), (20, 24.4, "last"), (10, 24, None), (0, 9, None)]
)
def test_a_clip_with_other_times_takes_the_newest_decision_that_mostly_overlaps_it(tmp_path, start, end, found):
    folder = CorpusFolder(tmp_path)
    folder.private.mkdir()
    heard = {"last": (20, 24), "older": (10, 14), "newer": (11, 15), "brief": (12, 12.5)}
    lines = (Decision(clip=f"r-{text}", text=text, heard=Stretch("r", None, *times)) for text, times in heard.items())
    save_decisions(folder, lines)
    decision = Decided(folder).on(Origin("r-new", "", b"", "r", None, start, end, "train", None, None, []))
    assert (decision and decision.text) == found


def test_a_reviewed_piece_is_not_joined_to_words_that_nobody_heard(talk, tmp_path):
    assert len(talk(**JOINING)) == 3
    before = talk()
    decide(tmp_path, before[0], text="واحد")
    decide(tmp_path, before[3], "reject")
    after = talk(**JOINING)
    assert [row["text"] for row in after] == ["واحد", None, None]
    assert (after[0]["start"], after[0]["end"]) == (before[0]["start"], before[0]["end"])
    assert after[-1]["end"] < before[3]["start"]


def test_a_reviewed_piece_is_not_split(talk, tmp_path):
    decide(tmp_path, talk(**JOINING)[0], text="واحد ستة")
    assert [row["text"] for row in talk()] == ["واحد ستة", None, None]


def test_a_correction_that_cannot_fit_the_new_cut_is_flagged_and_not_guessed(talk, tmp_path):
    decide(tmp_path, talk(**JOINING)[0], text="واحد ستة")
    assert not any(row["text"] for row in talk(max_seconds=1.5))
    assert [flag.kind for flag in flags(tmp_path)][:2] == ["review_again"] * 2


def test_the_file_may_be_saved_by_a_windows_editor(rows, tmp_path):
    decide(tmp_path, rows[ONE], text="أحد")
    line = decisions(tmp_path).read_text("utf-8").strip()
    decisions(tmp_path).write_text(f"\r\n{line.replace('أحد', ' وحدة ')}", "utf-8-sig")
    decide(tmp_path, rows[place("six", 1)], text="سته")
    assert {"وحدة", "سته"} < {row["text"] for row in build(tmp_path, labels=WORDS).values()}


@pytest.mark.parametrize(
    ("old", "new"), [('"text"', '"txet"'), ('"accept"', '"acept"'), ("}\n", "\n"), ('"clip": "', '"clip": "0')]
)
def test_a_slip_in_the_file_stops_the_build_and_names_its_line(rows, tmp_path, old, new):
    decide(tmp_path, rows[ONE], text="أحد")
    line = decisions(tmp_path).read_text("utf-8")
    decisions(tmp_path).write_text(line + line.replace(old, new), "utf-8")
    with pytest.raises(AswatError, match=r"decisions\.jsonl, line 2"):
        build(tmp_path, labels=WORDS)


def test_a_label_typed_into_the_file_must_be_known_to_the_corpus_or_the_recipe(rows, tmp_path):
    decide(tmp_path, rows[ONE], label="six")
    decisions(tmp_path).write_text(decisions(tmp_path).read_text("utf-8").replace('"six"', '"ten"'), "utf-8")
    with pytest.raises(AswatError, match=f"gives {ONE} the label ten"):
        build(tmp_path, labels=WORDS)
    assert build(tmp_path, labels=WORDS | {"ten": "عشرة"})[ONE]["text"] == "عشرة"


def test_forget_leaves_nothing_in_reports_or_decisions(data, tmp_path):
    copy_digits(data, tmp_path / "clips", speakers=(1, 2), labels=["one"])
    for take in (1, 2):
        shutil.copyfile(
            data / "speech-commands-digits/one" / f"00000020_NO_0{take}.flac",
            tmp_path / f"clips/one/Zainab_NO_{take}.flac",
        )
    settings = {"quality": {"flag": {"min_snr_db": 100}}}
    rows = build(tmp_path, **settings)
    first, second = (rows[f"clips/one/Zainab_NO_{take}.flac"] for take in (1, 2))
    decide(tmp_path, first, text="بيتي")
    decide(tmp_path, second, text="هاتفي")
    decide(tmp_path, second, "reject")
    decide(tmp_path, rows[place("one", 2)], text="غيرها")
    build(tmp_path, **settings)
    corpus.prune(tmp_path / "out", 1, confirm=True)  # so that no version tells whose the rejected clip was
    audit(tmp_path / "out")
    decide(tmp_path, rows[ONE], speaker="Zainab", text="عملي")

    def traces():
        kept = b"".join(path.read_bytes() for path in (tmp_path / "out").rglob("*") if path.is_file())
        return [word for word in ("Zainab", "بيتي", "هاتفي", "عملي") if word.encode() in kept]

    assert len(traces()) == 4
    corpus.forget(tmp_path / "out", "Zainab", confirm=True)
    assert traces() == []
    assert not (tmp_path / "out/private/reports").exists()
    corpus.report(tmp_path / "out")
    assert [row["text"] for row in build(tmp_path, **settings).values()] == ["غيرها"]
    assert traces() == []
