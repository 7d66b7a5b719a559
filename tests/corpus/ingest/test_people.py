import pytest

from schemas.errors import AswatError
from tests.corpus.ingest.collection import kinds, said, stretches, workbook, write_files

BY_FOLDER = 'pattern: "{speaker}/*"'


def test_a_row_beats_the_speaker_sheet_which_beats_the_recipe(put, plan, tmp_path):
    put("007/a.wav", "007/b.wav", "008/c.wav", others={"s.csv": "file,dialect,device\na,فصحى,\nb,,هاتف أحمد\nc,,"})
    people = [["الاسم", "الرقم", "العمر", "اللهجة", "الهاتف"], ["أحمد", 7, "٢٥", "بغداد", "0770"]]
    (tmp_path / "people.xlsx").write_bytes(workbook(s=people))
    result = plan(BY_FOLDER + "\ndialect: العراق\ndevice: Zoom F3", "speakers: people.xlsx")
    assert stretches(result, "age_group", "dialect", "device", "extra") == [
        ("twenties", "msa", "Zoom F3", ()),
        ("twenties", "baghdadi", "phone", ()),
        (None, "iraqi", "Zoom F3", ()),
    ]
    assert kinds(result.flagged) == [("008", "speaker_without_row")]


def test_an_unknown_value_is_reported_and_neither_guessed_nor_published(put, plan):
    put("a.wav", "b.wav", others={"s.csv": "file,gender,dialect,environment\na,1,بغدد,بيت أبي علي\nb,1,?,"})
    result = plan("dialect: iraqi")
    assert stretches(result, "gender", "dialect", "environment") == [(None, None, None), (None, "iraqi", None)]
    assert kinds(result.flagged) == [("s.csv, line 2", "unknown_value")] * 3
    own = plan("vocabulary: {gender: {1: male}, environment: {بيت أبي علي: courtyard}}")
    assert stretches(own, "gender", "environment") == [("male", "courtyard"), ("male", None)]


@pytest.mark.parametrize(("other", "southern"), [("Mosuli", "southern_iraqi"), ("Beirut", None)])
def test_southern_is_iraqi_only_among_iraqis(put, plan, other, southern):
    put("a.wav", "b.wav", others={"s.csv": f"file,dialect\na,Southern\nb,{other}"})
    assert said(plan(), "dialect")["a.wav"] == southern


def test_one_speaker_has_one_name_and_one_gender(put, plan):
    sheet = "file,speaker,gender\na,أحمد,M\nb,احمد,\nc,أحمد,\nd,7,M\ne,7,F\nf,007,F\ng,unknown,"
    put(*(f"{name}.wav" for name in "abcdefg"), others={"s.csv": sheet})
    result = plan()
    assert stretches(result, "speaker", "gender") == [
        *[("أحمد", "male")] * 3,
        *[("7", None)] * 2,
        ("007", "female"),
        (None, None),
    ]
    assert kinds(result.flagged) == [("7", "conflicting_rows"), ("أحمد", "speaker_spellings")]


@pytest.mark.parametrize("header", ["consent", "Consent given?", "الموافقة على النشر", "Consentement", "hasConsent"])
def test_only_a_yes_is_published(put, plan, header):
    rows = f"speaker,{header}\na,نعم\nb,no\nc,\nd,maybe\nf,yes\nf,no"
    put(*(f"{name}/1.wav" for name in "abcdef"), others={"people.csv": rows})
    result = plan(BY_FOLDER)
    assert [name for name, consent in said(result, "consent").items() if consent] == ["a/1.wav"]
    assert all(said(result, "consent_asked").values())
    assert kinds(result.flagged) == [("e", "speaker_without_row"), ("people.csv, line 5", "unknown_value")]


def test_one_refusal_covers_all_of_a_speakers_files(put, plan):
    sheet = "file,speaker,consent to record,consent to publish\na,x,yes,yes\ngone,x,yes,no\nb,y,yes,yes\nc,,yes,"
    put("a.wav", "b.wav", "c.wav", others={"s.csv": sheet})
    assert said(plan(), "consent") == {"a.wav": False, "b.wav": True, "c.wav": False}


def test_a_consent_sheet_counts_whatever_the_recipe_names(put, plan):
    put("a.wav", "b.wav", others={"s.csv": "file,speaker\na,x\nb,y", "signed.csv": "name,consent\nx,yes\ny,no"})
    assert said(plan("metadata: s.csv"), "consent") == {"a.wav": True, "b.wav": False}


def test_a_consent_sheet_counts_where_files_are_named_after_speakers(put, plan):
    put("Ali.wav", "Huda.wav", "Zaid.wav", others={"people.csv": "name,consent\nAli,yes\nHuda,no"})
    assert said(plan('pattern: "{speaker}"'), "consent") == {"Ali.wav": True, "Huda.wav": False, "Zaid.wav": False}


def test_a_yes_is_not_lent_to_a_namesake_in_another_source(plan, tmp_path):
    write_files(tmp_path, ["in/1/a.wav", "other/1/b.wav"], {"p.csv": "speaker,consent\n1,yes"})
    recipe = '  - {path: other, pattern: "{speaker}/*"}\nspeakers: p.csv'
    with pytest.raises(AswatError, match="in and other each have a speaker 1"):
        plan(BY_FOLDER, recipe)
    (tmp_path / "p.csv").write_text("speaker,source,consent\n1,other,yes")
    assert said(plan(BY_FOLDER, recipe), "consent") == {"1/a.wav": False, "other/1/b.wav": True}


def test_only_named_columns_are_carried(put, plan):
    put("x/a_3.wav", others={"s.csv": "file,Topic,phone\na_3,sport,0770", "p.csv": "speaker,age,job\nx,25,baker"})
    source = 'pattern: "{speaker}/*_{take}"'
    (extra,) = said(plan(source, "privacy: {columns: [topic, job, take]}"), "extra").values()
    assert extra == (("topic", "sport"), ("job", "baker"), ("take", "3"))
    with pytest.raises(AswatError, match="no sheet or pattern has jobs; did you mean job"):
        plan(source, "privacy: {columns: [jobs]}")


def test_speakers_numbers_are_not_taken_for_file_names(put, plan):
    clips = "file,speaker\n1,2\n2,2\n3,1\n4,1"
    put("1.wav", "2.wav", "3.wav", "4.wav", others={"s.csv": clips, "p.csv": "id,consent\n1,yes\n2,no"})
    assert list(said(plan(), "consent").values()) == [False, False, True, True]


def test_a_speaker_sheet_with_other_columns_still_records_consent(put, plan):
    put("x/1.wav", "y/1.wav", others={"p.csv": "المتحدث,الفئة,الموافقة\nx,طالب,نعم\ny,موظف,لا"})
    assert stretches(plan(BY_FOLDER), "label", "consent") == [(None, True), (None, False)]
