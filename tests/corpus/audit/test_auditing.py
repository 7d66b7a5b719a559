"""The real `aswat audit`, on digits among which one fault of each kind is planted."""

import json
import shutil
from unittest.mock import Mock

import numpy as np
import pytest

from benchmarks.planting import write_copy
from corpus.audit import edition
from corpus.audit.auditing import audit
from tests.corpus.audit.corpora import build, decide, desk, flags, place, published
from tests.support import copy_digits, rows_of

SOURCE = {"path": "clips", "pattern": "{label}/{speaker}_NO_{take}.*"}
SPLITS = {"train": 1, "test": ["double"]}
WRONG, COPY, TWICE = place("six", 1, 9), "clips/one/00000002_NO_11.mp3", place("one", 4, 11)


@pytest.fixture(scope="module")
def audited(data, aswat, tmp_path_factory):
    folder = tmp_path_factory.mktemp("audited")
    copy_digits(data, folder / "clips", (1, 2, 3, 4, 5, 6, 10, 24), ("one", "six", "four"), range(1, 7))
    shutil.copyfile(data / "speech-commands-digits/four/00000001_NO_09.flac", folder / WRONG)
    write_copy(folder / place("one", 2), folder / COPY, np.random.default_rng(0))
    shutil.copyfile(folder / place("six", 4), folder / TWICE)
    for path in list(folder.glob("clips/*/00000003_NO_0[135].flac")):
        path.rename(path.with_name(path.name.replace("00000003", "double")))
    for path in list(folder.glob("clips/*/00000024_*")):
        path.rename(path.with_name(path.name.replace("00000024_NO_0", "00000010_NO_2")))
    build(folder, SOURCE, splits=SPLITS)
    before = rows_of(folder / "out")
    printed = aswat("audit", folder / "out").stdout
    assert rows_of(folder / "out") == before
    return folder, printed


@pytest.fixture
def folder(audited, tmp_path):
    return shutil.copytree(audited[0], tmp_path / "copy", symlinks=True)


def of_kind(folder, kind):
    return [flag for flag in flags(folder) if flag.kind == kind]


def test_each_planted_fault_is_flagged_and_nothing_else(audited):
    folder, printed = audited
    labels, (copy,), (twice,), (same,), (mixed,) = (
        of_kind(folder, kind)
        for kind in ("suspect_label", "near_duplicate", "conflicting_duplicate", "same_voice", "mixed_voices")
    )
    assert {flag.source: flag.detail.split()[6] for flag in labels} == {WRONG: "four", TWICE: "six"}
    assert {copy.source, copy.detail.split()[-1]} == {COPY, place("one", 2)}
    assert (twice.source, twice.detail) == (TWICE, f"{place('six', 4)} is the same recording, with another label")
    assert all(word in same.detail for word in ("double", "00000003", "test", "train"))
    assert mixed.detail.startswith("00000010")
    assert "conflicting_duplicate 1" in printed
    assert "Not known for most of the speech: dialect, gender, age" in printed


def test_the_most_suspicious_come_first_and_a_build_keeps_them_so(folder):
    before = flags(folder)
    kinds = [flag.kind for flag in before]
    assert kinds[0] == "conflicting_duplicate"
    assert kinds.index("same_voice") < kinds.index("near_duplicate")
    build(folder, SOURCE, splits=SPLITS, description="Only this is new.")
    assert flags(folder) == before


def test_a_later_audit_decodes_only_what_is_new(data, folder, monkeypatch):
    shutil.copyfile(data / "speech-commands-digits/one/00000001_NO_10.flac", folder / place("one", 1, 10))
    clips = len(build(folder, SOURCE, splits=SPLITS))
    decoder = Mock(wraps=edition.decoded)
    monkeypatch.setattr(edition, "decoded", decoder)
    found = audit(folder / "out")
    assert 0 < decoder.call_count < clips  # a new clip changes a few other clips' likely pairs too
    decoder.reset_mock()
    assert audit(folder / "out") == found
    assert not decoder.called
    remembered = flags(folder)
    shutil.rmtree(folder / "out/private/reports/cache")
    audit(folder / "out")
    assert flags(folder) == remembered


def test_auditing_again_changes_nothing(folder, aswat):
    before = flags(folder)
    checks = json.loads(aswat("audit", folder / "out", "--json").stdout)["checks"]
    assert [check["status"] for check in checks] == ["done", "done", "skipped", "done", "done"]
    assert flags(folder) == before


def test_a_flag_goes_when_its_fault_is_mended_at_the_source_or_a_person_has_listened(folder):
    (copy,) = of_kind(folder, "near_duplicate")
    decide(folder, published(folder)[copy.source])
    (folder / TWICE).unlink()
    (folder / WRONG).rename(folder / place("four", 1, 9))
    build(folder, SOURCE, splits=SPLITS)
    assert not {"near_duplicate", "suspect_label"} & {flag.kind for flag in flags(folder)}
    assert {check.kind for check in audit(folder / "out").checks if check.findings} == {"same_voice", "mixed_voices"}


def test_taking_the_suggested_speaker_ends_the_leak_between_splits(folder):
    (item,) = desk(folder).queue("same_voice", "")["items"]
    decide(folder, item, **item["suggestion"], whole_speaker=True)
    rows = build(folder, SOURCE, splits=SPLITS)
    theirs = [row for source, row in rows.items() if "double" in source or "00000003" in source]
    assert len(theirs) == 18
    assert len({(row["speaker_id"], row["split"]) for row in theirs}) == 1


def test_a_tiny_corpus_is_too_weak_to_judge(data, tmp_path):
    copy_digits(data, tmp_path / "clips", speakers=(1, 2))
    build(tmp_path)
    checks = audit(tmp_path / "out").checks
    assert [check.kind for check in checks if check.status == "too_weak"] == [
        "suspect_label",
        "same_voice",
        "mixed_voices",
    ]
    assert not any(check.findings for check in checks)


def test_labels_that_the_sound_does_not_carry_are_not_judged(data, tmp_path):
    for number, path in enumerate(copy_digits(data, tmp_path / "all", range(1, 31), ["one"], (1, 2))):
        target = tmp_path / "clips" / "abc"[number % 3] / path.name
        target.parent.mkdir(parents=True, exist_ok=True)
        path.rename(target)
    build(tmp_path)
    labels = audit(tmp_path / "out").checks[0]
    assert (labels.status, labels.findings) == ("too_weak", [])


@pytest.mark.parametrize("command", ["audit", "report", "review"])
def test_a_folder_without_versions_is_refused(aswat, tmp_path, command):
    assert "holds no versions" in aswat(command, tmp_path, status=1).stderr
