import re
import shutil
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from corpus.audit.histograms import histograms
from corpus.audit.thresholds import Measured
from tests.corpus.audit.corpora import WORDS, build, decide, place
from tests.support import PATTERN, copy_digits, write_recipe


def page_of(folder):
    return BeautifulSoup((folder / "out/private/reports/report.html").read_text("utf-8"), "html.parser")


def text_under(page, heading):
    return " ".join(page.find("h2", string=re.compile(heading)).find_next("div").get_text(" ").split())


@pytest.fixture
def folder(data, tmp_path):
    copy_digits(data, tmp_path / "clips")
    return tmp_path


def test_a_build_writes_it_and_says_where_and_the_command_writes_it_anew(folder, aswat):
    built = aswat("build", write_recipe(folder), "--out", folder / "out", "--untracked", "--workers", 1).stdout
    path = Path(re.search("Report: (.*)", built)[1])
    first = path.read_bytes()
    path.unlink()
    assert aswat("report", folder / "out").stdout.strip() == str(path)
    assert path.read_bytes() == first
    assert len(page_of(folder).select("audio[src^='data:audio/flac']")) == 12


def test_it_accounts_for_the_hours_and_for_what_changed(folder):
    (folder / place("one", 9)).touch()
    rows = build(folder, labels=WORDS)
    decide(folder, rows[place("one", 1)], "reject")
    decide(folder, rows[place("six", 1)], text="سته")
    build(folder, labels=WORDS, license="cc0-1.0")
    hours, changes = (text_under(page_of(folder), heading) for heading in ("Hours in and out", "What changed since v1"))
    assert "Recorded 11 10.0 s Reading files and sheets: empty 1 not decoded" in hours
    assert "Review: rejected_in_review 1 −1.0 s Published 9" in hours
    recorded, *lost, kept = (float(seconds) for seconds in re.findall(r"([\d.]+) s\b", hours.partition("Split")[0]))
    assert recorded - sum(lost) == pytest.approx(kept, abs=0.11)
    assert re.search(r"Added 0 .* Removed 1 .* Changed 1 .* text \(1\).* license: from .* to cc0-1.0", changes)


def test_a_source_that_has_changed_is_not_played_as_the_original(folder, aswat):
    build(folder)
    shutil.rmtree(folder / "out/private/reports")
    for path in folder.glob("clips/six/*"):
        path.unlink()
    for path in folder.glob("clips/one/*"):
        path.write_bytes(path.read_bytes() + b"\0")
    aswat("report", folder / "out")
    assert {name.text for name in page_of(folder).select(".player .name")} == {"published"}


def test_it_advises_whom_to_record_and_counts_the_text_that_splits_share(data, tmp_path):
    paths = copy_digits(data, tmp_path / "clips", labels=["one"], takes=(1, 2))
    texts = ["صباح الخير", *["مساء النور"] * 8, "باب البيت"]
    lines = [
        f"one/{path.name},{text},{'female,egyptian' if path.name < '00000002' else 'male,iraqi'},25"
        for path, text in zip(paths, texts, strict=True)
    ]
    (tmp_path / "clips.csv").write_text("\n".join(["path,text,gender,dialect,age", *lines]), "utf-8")
    source = {"path": "clips", "pattern": PATTERN.replace("label", "shelf"), "metadata": "clips.csv"}
    build(tmp_path, source, splits={"train": 1, "test": ["00000005"]})
    advice = text_under(page_of(tmp_path), "Balance")
    for expected in (
        "Record more female speakers",
        "in their thirties, forties, fifties, sixties",
        "Record more egyptian",
        "The test split has no clip of these dialects: egyptian",
        "Add sentences with these sounds",
        "1 of the 2 transcribed clips in test have a text that is also in train",
    ):
        assert expected in advice


def test_it_names_a_label_that_is_short_of_clips(data, folder):
    copy_digits(data, folder / "clips", speakers=[1], labels=["two"])
    build(folder)
    assert "Record more of two (1); most labels have 5." in text_under(page_of(folder), "Balance")


@given(st.lists(st.floats(0, 1e5, width=32), min_size=1))
def test_a_histogram_holds_every_clip(rates):
    (histogram,) = histograms([], [Measured(None, letters_per_second=rate) for rate in rates])
    assert sum(histogram.counts) == len(rates)
    assert len(histogram.counts) <= 26
