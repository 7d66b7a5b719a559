import csv

import pytest

from corpus.release.notices import read_notices, write_notices
from schemas.errors import AswatError
from schemas.records import Notice

NOTICES = [Notice("هدى/1.wav", "noisy", 'a; b, "c"\nd'), Notice("=1+1.wav", "cut_off", "")]


@pytest.mark.parametrize(("encoding", "separator"), [("utf-8-sig", ","), ("cp1256", ";"), ("utf-16", "\t")])
def test_a_list_that_a_spreadsheet_saved_again_reads_the_same(tmp_path, encoding, separator):
    write_notices(path := tmp_path / "flagged.csv", "flag", NOTICES)
    with path.open(encoding="utf-8", newline="") as file:
        rows = [[*row, "my note"] for row in csv.reader(file)]
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator).writerows([*rows, ["", "", "", ""]])
    assert read_notices(path) == NOTICES


def test_a_list_without_its_headers_is_named(tmp_path):
    (path := tmp_path / "flagged.csv").write_text("a.wav,noisy,\n")
    with pytest.raises(AswatError, match=r"flagged\.csv"):
        read_notices(path)
