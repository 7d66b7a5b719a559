import csv
import io
import json
import shutil
import tempfile
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.ingest.sheets.tables import read_tables
from corpus.ingest.sources.erasing import erase_copies
from schemas.errors import AswatError
from tests.corpus.ingest.collection import kinds, opendocument, said, sound, stretches, workbook

ROWS = [["a.wav", "007", "سد الباب, رجاء", "F", "25"], ["b.wav", "1e3", "null", "ذكر", "31"]]
EXPECTED = {"a.wav": ("007", "سد الباب, رجاء", "female", "twenties"), "b.wav": ("1e3", "null", "male", "thirties")}
HEADERS = [
    ["path", "speaker", "text", "gender", "age"],
    [" File Name ", "SPEAKER_ID", "Transcription", "Sex", "Age (years)"],
    ["اسم الملف", "المتحدث", "النص", "الجنس", "العمر"],
    ["Fichier", "Locuteur", "Texte", "Sexe", "âge"],
]
FIELDS = ("speaker", "text", "gender", "age_group")


def delimited(rows, delimiter=",", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, **options).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("header", HEADERS)
@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1256"])
def test_the_same_rows_however_saved(put, plan, header, delimiter, encoding):
    rows = [["Speakers, spring 2024"], [], header, [f" {cell} " for cell in ROWS[0]], [""] * 5, header, ROWS[1]]
    put("a.wav", "b.wav", others={"clips.csv": delimited(rows, delimiter).encode(encoding)})
    result = plan()
    assert said(result, *FIELDS) == EXPECTED
    assert result.flagged == []


FORMATS = ["s.xlsx", "s.xls", "s.ods", "s.jsonl", "s.json", "s.txt", "s.parquet"]


def saved_as(name):
    import pandas as pd

    records = [dict(zip(HEADERS[2], row, strict=True)) for row in ROWS]
    content = {
        "s.xlsx": workbook(notes=[["read me"]], clips=[["جدول"], [], HEADERS[2], [*ROWS[0][:4], 25.0], ROWS[1]]),
        "s.xls": Path(__file__).with_name("clips.xls").read_bytes(),  # the .xlsx's cells, written by xlwt
        "s.ods": opendocument([HEADERS[2], *ROWS]),
        "s.jsonl": "\n".join(map(json.dumps, records)).replace('"1e3"', "1e3"),
        "s.json": json.dumps(records, indent=2),
        "s.txt": delimited([HEADERS[2], *ROWS], "\t").encode("utf-16"),
        "s.parquet": pd.DataFrame(records).to_parquet(),
    }
    return content[name]


@pytest.mark.parametrize("name", FORMATS)
def test_the_same_rows_in_other_formats(put, plan, name):
    put("a.wav", "b.wav", others={name: saved_as(name)})
    assert said(plan(), *FIELDS) == EXPECTED


@pytest.mark.parametrize("name", [*FORMATS, "s.csv"])
def test_an_erased_recordings_row_goes_from_our_copy_of_its_sheet(put, plan, tmp_path, name):
    two_lines = delimited([HEADERS[0], [*ROWS[0][:2], "first line\nسد الباب", *ROWS[0][3:]], ROWS[1]])
    folder = put("a.wav", "b.wav", others={name: two_lines if name == "s.csv" else saved_as(name)})
    shutil.make_archive(tmp_path / "in", "zip", folder)
    erase_copies(tmp_path / "out", [plan(path="in.zip").recordings[0].path])
    for _ in ("as erased", "unpacked again"):
        copy = next(tmp_path.glob(f"out/private/sources/*/files/{name}"))
        rows = [cells for table in read_tables(copy, name, {}, 100) for _, cells in table.rows if any(cells)]
        assert rows == [ROWS[1]]
        assert "الباب".encode() not in copy.read_bytes()
        (tmp_path / "in.zip").touch()
        result = plan(path="in.zip")
        assert (stretches(result, *FIELDS), result.flagged) == ([EXPECTED["b.wav"]], [])


def test_another_programs_broken_json_is_passed_over(put, plan):
    put("a.wav", others={"settings.json": '{"path": "x", "name": "y", // a comment\n}'})
    assert len(plan().recordings) == 1


def test_a_consent_sheet_that_was_emptied_stops_no_build(put, plan, tmp_path):
    sheets = {f"{name}/s.csv": f"path,consent\n{name}.wav,yes" for name in "ab"}
    shutil.make_archive(tmp_path / "in", "zip", put("a/a.wav", "b/b.wav", others=sheets))
    erase_copies(tmp_path / "out", [plan(path="in.zip").recordings[0].path])
    assert stretches(plan(path="in.zip"), "consent") == [(True,)]
    (tmp_path / "in.zip").touch()
    assert stretches(plan(path="in.zip"), "consent") == [(True,)]


@pytest.mark.parametrize("excel", [False, True])
def test_cells_stay_as_typed(put, plan, excel):
    words = ["007", "00000010", "1e3", "null", "NA", "no", "yes", "on", "<script>"]
    rows = [["path", "speaker", "label", "text"], *([f"{n}.wav", word, word, word] for n, word in enumerate(words))]
    put(
        *(f"{n}.wav" for n in range(len(words))),
        others={"s.xlsx": workbook(s=rows)} if excel else {"s.csv": delimited(rows)},
    )
    assert stretches(plan(), "speaker", "label", "text") == [(word,) * 3 for word in words]


@settings(max_examples=150)
@given(
    st.lists(st.lists(st.text("ab صف\"',;|\t\u2028=", max_size=8), min_size=2, max_size=2), max_size=5),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_whatever_a_csv_writer_wrote_is_read_back(cells, delimiter, quoting):
    rows = [[f"{number}.wav", *row] for number, row in enumerate(cells)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "s.csv")
        path.write_bytes(delimited([["path", "text", "label"], *rows], delimiter, quoting=quoting).encode())
        (table,) = read_tables(path, "s.csv", {}, 100)
    assert [row for _, row in table.rows] == [[cell.strip() for cell in row] for row in rows]


@pytest.mark.parametrize("first", ["client_id", "speaker"])
def test_unmatched_quotation_marks_lose_no_row(put, plan, first):
    texts = ['"قال نعم', "ثم سكت", 'ومضى"', 'قال "لا" له']
    rows = [f"s\t{n}.mp3\t{text}\t2" for n, text in enumerate(texts)]
    put(
        *(f"clips/{n}.mp3" for n in range(4)),
        others={"validated.tsv": "\n".join([f"{first}\tpath\tsentence\tup_votes", *rows])},
    )
    assert list(said(plan(), "text").values()) == texts


def test_a_cell_may_hold_several_lines(put, plan):
    put("a.wav", "b.wav", others={"s.csv": 'path,text\r\na.wav,"واحد,\r\nاثنان"\r\nb.wav,ثلاثة'})
    assert said(plan(), "text") == {"a.wav": "واحد, اثنان", "b.wav": "ثلاثة"}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("s.csv", "path,text,consent\na.wav,one, yes,no", "s.csv, line 2: 4 cells under 3 headers"),
        ("s.jsonl", '{"path": "a.wav", "text": "x"}\n{"path": ', "s.jsonl, line 2: not valid JSON"),
        ("s.json", '[{"path": "a.wav", "consent": "no"},]', "s.json, line 1: not valid JSON"),
        ("s.json", '[{"speaker": "Ali", "consent": "no"},]', "s.json, line 1: not valid JSON"),
        ("s.jsonl", '# clips\n{"path": "a.wav", "text": "x"}', "s.jsonl, line 1: not valid JSON"),
        ("s.xlsx", "PK not a workbook", "s.xlsx is not a readable workbook"),
        ("s.csv", "path,text\na.wav,x".encode("utf-16-le"), "save it as CSV UTF-8"),
        ("s.csv", "a.wav,Ahmed", "Name yours with `columns"),
        ("s.csv", "", "its headers are: none"),
    ],
)
def test_a_sheet_that_cannot_be_trusted_names_the_cause(put, plan, name, content, message):
    put("a.wav", others={name: content})
    with pytest.raises(AswatError) as error:
        plan(f"metadata: in/{name}")
    assert message in str(error.value)


@pytest.mark.parametrize("name", ["s.csv", "s.xlsx"])
def test_too_many_rows_are_refused(put, plan, name):
    rows = [["path", "text"], *[["a.wav", "x"]] * 4]
    put("a.wav", others={name: workbook(s=rows) if name == "s.xlsx" else delimited(rows)})
    assert said(plan(recipe="limits: {max_sheet_rows: 4}"), "text") == {"a.wav": "x"}
    with pytest.raises(AswatError, match=r"more than 3 rows.*limits\.max_sheet_rows"):
        plan(recipe="limits: {max_sheet_rows: 3}")


def test_own_headers_and_none(put, plan):
    put("a.wav", others={"s.csv": "Stimulus,Said,Who\na,نعم,Huda", "bare.psv": "a|لا|x"})
    assert said(plan("columns: {text: said, speaker: who}"), "speaker", "text") == {"a.wav": ("Huda", "نعم")}
    assert said(plan("metadata: bare.psv\ncolumns: {path: 1, text: 2}"), "text") == {"a.wav": "لا"}
    with pytest.raises(AswatError, match=r"columns\.consent: no sheet of in has a column Whom; did you mean Who"):
        plan("columns: {text: said, consent: Whom}")


def test_a_workbook_with_merged_cells_and_a_tab_of_speakers(put, plan):
    clips = [["speaker", "file", "text"], [7, 1, "واحد"], [None, 2, "اثنان"], "A2:A3"]
    put("001.wav", "002.wav", others={"s.xlsx": workbook(clips=clips, people=[["speaker", "sex"], ["007", "F"]])})
    assert said(plan(), "text", "speaker", "gender") == {
        "001.wav": ("واحد", "7", "female"),
        "002.wav": ("اثنان", "7", "female"),
    }


@pytest.mark.parametrize(
    "reference",
    ["clips\\a.wav", "./clips/a.wav", "./a.wav", "a", "A.WAV", "a.mp3", "D:\\field\\clips\\a.wav", "\u200fa.wav"],
)
def test_a_path_matches_however_typed(put, plan, reference):
    put("clips/a.wav", others={"s.csv": f"path,text\n{reference},نعم"})
    assert said(plan(), "text") == {"clips/a.wav": "نعم"}


@pytest.mark.parametrize(("on_disk", "typed"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_either_unicode_form_matches(put, plan, on_disk, typed):
    name = "أحمد آل 1.2"
    put(
        unicodedata.normalize(on_disk, f"{name}.WAV"),
        others={"s.csv": f"path,text\n{unicodedata.normalize(typed, name)},نعم"},
    )
    assert list(said(plan(), "text").values()) == ["نعم"]


def test_a_row_that_fits_two_files_names_both(put, plan):
    put("a.wav", "a.mp3", "x/b.wav", "y/b.wav", others={"s.csv": "path,speaker\na,s\nb.wav,x\nb.wav,y"})
    result = plan()
    assert said(result, "speaker") == {"x/b.wav": "x", "y/b.wav": "y"}
    assert kinds(result.rejected) == [("a.mp3", "ambiguous_row"), ("a.wav", "ambiguous_row")]
    assert "a.mp3 and a.wav" in result.rejected[0].detail


def test_a_missing_file_never_takes_its_namesake(put, plan):
    put("y/b.wav", others={"s.csv": "path,text\nx/b.wav,لا\ny/b.wav,نعم"})
    assert said(plan(), "text") == {"y/b.wav": "نعم"}


def test_rows_and_files_that_do_not_pair_off_are_named(put, plan):
    sheet = "path,text,age\na,نعم,20\na,نعم,50\nb,نعم,\nb,لا,\ngone.wav,لا,"
    put("a.wav", "b.wav", "c.wav", "d.wav", others={"s.csv": sheet, "d.txt": "صفر"})
    result = plan()
    assert said(result, "text", "age_group") == {"a.wav": ("نعم", None), "d.wav": ("صفر", None)}
    assert kinds(result.rejected) == [("b.wav", "conflicting_rows"), ("c.wav", "no_row")]
    assert "s.csv, line 4 and s.csv, line 5 disagree on its text" in result.rejected[0].detail
    assert kinds(result.flagged) == [
        ("gone.wav", "row_without_file"),
        ("a.wav", "conflicting_rows"),
        ("d.wav", "no_row"),
    ]
    assert "c.wav" in said(plan("keep_undescribed: true"), "text")


def test_rows_with_times(put, plan):
    sheet = "file;start;end;text\na;0,5;1,25;واحد\na;٠٠:٠١:٠٢٫٥;1:04;اثنان\na;9;8;ثلاثة"
    put("a.wav", others={"s.csv": sheet})
    result = plan()
    assert stretches(result, "span_ms", "text") == [((500, 1250), "واحد"), ((62500, 64000), "اثنان")]
    assert kinds(result.flagged) == [("a.wav", "bad_row")]


@pytest.mark.parametrize(
    ("times", "span"), [("0.2,0.7", (200, 700)), ("31.5,32.5", None), ("2024-03-01T10:00,2024-03-01T10:05", None)]
)
def test_times_that_are_not_within_the_file_cut_nothing(put, plan, times, span):
    put(others={"a.wav": sound("a", 1), "s.csv": f"file,start,end,text\na.wav,{times},نعم"})
    assert said(plan(), "span_ms") == {"a.wav": span}


@pytest.mark.parametrize(
    "content",
    [
        "path,text\na.wav,سد الباب\n".encode() + b"\xd8",
        "path,text\na.wav,سد الباب".encode().decode("cp1252"),
        "path,text\na.wav,سد الباب".encode("ascii", "replace"),
    ],
)
def test_garbled_arabic_is_not_published(put, plan, content):
    put("a.wav", others={"s.csv": content})
    assert kinds(plan().rejected) == [("a.wav", "garbled_text")]
