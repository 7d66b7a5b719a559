import pytest
from praatio import textgrid

from tests.corpus.ingest.collection import elan, kinds, stretches

FIELDS = ("span_ms", "speaker", "text")
TALK = [((500, 1500), "Ali", "سد الباب"), ((2000, 63250), "Huda", "نعم")]
SRT = "1\n00:00:00,500 --> 00:00:01,500\nAli: <i>سد</i>\nالباب\n\n2\n00:00:02,000 --> 00:01:03,250\n[Huda] نعم\n"
VTT = (
    "WEBVTT\n\nNOTE by 0770\n\nintro\n00:00.500 --> 00:01.500 align:end\n<v Ali>سد الباب\n\n"
    "00:02.000 --> 01:03.250\n<v Huda>نعم</v>\n"
)
AUDACITY = "0,500000\t1,500000\tسد الباب\n\\\t100.0\t900.0\n2.000000\t63.250000\tنعم\n"
RTTM = "SPEAKER a 1 0.50 1.00 <NA> <NA> Ali <NA> <NA>\nSPEAKER a 1 2 61.25 <NA> <NA> Huda <NA> <NA>\n"


def praat(path, tiers, form="long_textgrid"):
    grid = textgrid.Textgrid()
    for name, entries in tiers.items():
        grid.addTier(textgrid.IntervalTier(name, entries, 0, 70))
    grid.save(str(path), form, includeBlankSpaces=True)
    path.write_bytes(path.read_text(encoding="utf-8").encode("utf-16"))  # as Praat saves Arabic


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1256"])
@pytest.mark.parametrize("files", [{"a.srt": SRT}, {"a.ar.vtt": VTT}, {"a.txt": AUDACITY, "all.rttm": RTTM}])
def test_times_speakers_and_text(put, plan, files, encoding):
    put("a.wav", others={name: text.replace("\n", "\r\n").encode(encoding) for name, text in files.items()})
    result = plan()
    assert (stretches(result, *FIELDS), result.flagged) == (TALK, [])


def test_rttm_alone_gives_turns(put, plan):
    put("a.wav", others={"a.rttm": RTTM})
    assert stretches(plan(), *FIELDS) == [(span, speaker, None) for span, speaker, _ in TALK]


def test_a_colon_in_speech_names_no_speaker(put, plan):
    put("a.wav", others={"a.srt": SRT.replace("Ali:", "قال:").replace("[Huda]", "<noise>")})
    assert stretches(plan(), "speaker", "text") == [(None, "قال: سد الباب"), (None, "<noise> نعم")]


@pytest.mark.parametrize("form", ["long_textgrid", "short_textgrid"])
def test_textgrid_with_a_tier_for_each_speaker(put, plan, form):
    tiers = {
        "Ali": [(0.5, 1.5, "سد الباب")],
        "Huda": [(2, 63.25, "نعم")],
        "gloss 2": [(0.5, 1.5, "shut")],
        "misc": [(0.6, 1.4, "call 0770")],
    }
    praat(put("a.wav") / "a.TextGrid", tiers, form)
    assert stretches(plan(), *FIELDS) == TALK
    assert stretches(plan("tiers: huda"), *FIELDS) == TALK[1:]


def test_textgrid_from_an_aligner(put, plan):
    words = [(0.5, 1, "سد"), (1, 1.5, "الباب"), (1.5, 2, "sil"), (2, 63.25, "نعم")]
    praat(
        put("a.wav") / "a.TextGrid",
        {"words": words, "phones": [(0.5, 0.6, "s")], "speaker": [(0, 1.6, "Ali"), (1.6, 70, "Huda")]},
    )
    assert stretches(plan(), *FIELDS) == TALK


def test_elan_finds_its_recording_and_its_transcript_tiers(put, plan):
    tiers = {
        ("ref@Ali", None, None): [(500, 1500, "ali_0770.001")],
        ("tx@Ali", None, "ref@Ali"): [(500, 1500, "سد الباب")],
        ("latin@Ali", None, "ref@Ali"): [(500, 1500, "sidd il-baab")],
        ("B", "Huda", None): [(2000, 63250, "نعم")],
        ("B-translation", "Huda", "B"): [(2000, 63250, "yes")],
        ("notes", None, None): [(0, 400, "بيت علي")],
    }
    elan(put("a.wav", "b.wav") / "session.eaf", tiers, media="b.wav")
    assert stretches(plan(), *FIELDS) == [(None, None, None), *TALK]


def test_stand_in_names_are_not_one_person_across_files(put, plan):
    turns = "".join(RTTM.replace(" a ", f" {name} ") for name in "ab").replace("Huda", "SPEAKER_00")
    put("a.wav", "b.wav", others={"all.rttm": turns})
    assert stretches(plan(), "speaker") == [("Ali",), ("a.wav#SPEAKER_00",), ("Ali",), ("b.wav#SPEAKER_00",)]
    assert len(set(stretches(plan("annotated_speakers: shared"), "speaker"))) == 2
    assert len(set(stretches(plan("annotated_speakers: per_file"), "speaker"))) == 4


def test_a_files_row_speaks_for_its_own_speaker_only(put, plan):
    put("a.wav", others={"a.vtt": VTT, "s.csv": "file,speaker,gender,place,environment,consent\na,Ali,M,x,home,yes"})
    assert stretches(plan(), "speaker", "gender", "environment", "consent") == [
        ("Ali", "male", "home", True),
        ("Huda", None, "home", False),
    ]


def test_marked_takes_get_their_labels(put, plan):
    put("a.wav", others={"a.txt": "0.5\t1.0\tzero"})
    assert stretches(plan(recipe="labels: {zero: صفر}"), "label", "text") == [("zero", "صفر")]


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.eaf", "<ANNOTATION_DOC"), ("a.TextGrid", "File type"), ("a.vtt", "hello"), ("a.rttm", "SPEAKER a 1 x"),
     ("a.srt", SRT.replace("00:01:03,250", "soon")), ("a.txt", AUDACITY + "x\ty")],
)  # fmt: skip
def test_a_damaged_annotation_rejects_its_recording_alone(put, plan, name, content):
    put("a.wav", "b.wav", others={name: content})
    result = plan()
    assert (kinds(result.rejected), len(result.recordings)) == ([("a.wav", "bad_annotation")], 1)
    assert name in result.rejected[0].detail


@pytest.mark.parametrize(("tier", "speaker"), [("Mary", ("Ali", True)), ("Huda", ("Huda", False))])
def test_a_lone_tier_is_the_files_speaker_unless_it_names_another(put, plan, tier, speaker):
    folder = put("Ali/a.wav", others={"p.csv": "name,consent\nAli,yes\nHuda,no"})
    praat(folder / "Ali/a.TextGrid", {tier: [(0, 1, "نعم")]})
    assert stretches(plan('pattern: "{speaker}/*"'), "speaker", "consent") == [speaker]
