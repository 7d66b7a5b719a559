import json
import shutil

import pytest

import corpus
from corpus.release.reader import open_release
from corpus.text.profiles import PROFILES
from flows.commands.text import Profile

RECIPE = """
name: commands
sources: [{path: clips, pattern: "{label}/{speaker}_NO_{take}.flac", dialect: iraqi}]
labels: {zero: سد الباب, one: شغل الدوشك, two: نظف الدوشك ok}
augment: false
splits: {train: 1}
"""


@pytest.fixture
def project(data, tmp_path):
    for label in ("zero", "one", "two"):
        (tmp_path / "clips" / label).mkdir(parents=True)
        for clip in sorted((data / "speech-commands-digits" / label).iterdir())[:2]:
            shutil.copy(clip, tmp_path / "clips" / label)
    (tmp_path / "recipe.yaml").write_text(RECIPE, encoding="utf-8")
    corpus.build(tmp_path / "recipe.yaml", tmp_path / "out", workers=1)
    return tmp_path


def test_line_for_line(aswat):
    lines = "صفر\r\n\n[ضحك]\nﻷ\u2028 ٢\nصفر"
    assert aswat("text", "normalize", input=lines).stdout == "صفر\n\n\nلأ اثنان\nصفر\n"
    assert aswat("text", "diacritize", input="صفر\n\nصفر\n").stdout == "صِفْر\n\nصِفْر\n"
    assert aswat("text", "phonemize", "--dialect", "بغداد", input="سد الباب\n").stdout == "sidd ilbaːb\n"


def test_options(aswat):
    row = json.loads(aswat("text", "diacritize", "--json", "--dialect", "unknown", input="20").stdout)
    assert (row["diacritized"], row["numbers_expanded"]) == ("عِشْرِين", True)
    assert aswat("text", "normalize", "--profile", "lenient", input="إلى", encoding="utf-8").stdout == "الي\n"
    assert aswat("text", "buckwalter", "--to-arabic", input="bAb").stdout == "باب\n"
    assert list(Profile) == list(PROFILES)


def test_bad_input_is_named(aswat, tmp_path):
    assert "not a known dialect" in aswat("text", "diacritize", "--dialect", "klingon", input="", status=2).stderr
    (tmp_path / "old.txt").write_bytes("باب".encode("cp1256"))
    (tmp_path / "wide.txt").write_bytes("باب".encode("utf-16"))
    with (tmp_path / "old.txt").open() as old, (tmp_path / "wide.txt").open() as wide:
        assert "not UTF-8" in aswat("text", "normalize", stdin=old, status=1).stderr
        assert aswat("text", "normalize", stdin=wide).stdout == "باب\n"


def test_correcting_the_doubtful_words_mends_the_corpus(aswat, project):
    rows = [line.split("\t") for line in aswat("text", "lexicon", project / "out").stdout.splitlines()[2:]]
    assert (rows[0][0], rows[0][2], rows[0][3]) == ("الدوشك", "iraqi", "4")

    path = project / "lexicon.tsv"
    aswat("text", "lexicon", project / "out", "--to", path, "--top", 1)
    corrected = path.read_text(encoding="utf-8").replace(rows[0][1], "الدَّوْشَك")
    path.write_text(corrected, encoding="utf-8")
    (project / "recipe.yaml").write_text(RECIPE + "lexicon: lexicon.tsv", encoding="utf-8")
    corpus.build(project / "recipe.yaml", project / "out", workers=1)
    published = open_release(project / "out").table(["text", "phonemes", "diacritics_source"]).to_pylist()
    mended = {(row["phonemes"], row["diacritics_source"]) for row in published if row["text"] == "شغل الدوشك"}
    assert mended == {("ʃaɣɣil iddoːʃak", "lexicon")}

    aswat("text", "lexicon", project / "out", "--to", path)
    added = path.read_text(encoding="utf-8").removeprefix(corrected)
    assert "نظف" in [line.split("\t")[0] for line in added.splitlines()]
    assert "الدوشك" not in [line.split("\t")[0] for line in added.splitlines()]


def test_dictionaries(aswat, project):
    aswat("text", "dictionary", project / "out", "--format", "mfa", "--to", project / "words.dict")
    lines = (project / "words.dict").read_text(encoding="utf-8").splitlines()
    assert {"سد\ts i d d", "الباب\ti l b aː b", "ok\tspn"} <= set(lines)
    again = aswat("text", "dictionary", project / "out", "--format", "mfa", "--to", project / "words.dict", status=1)
    assert "exists" in again.stderr

    aswat("text", "dictionary", project / "out", "--format", "kaldi", "--to", project / "dict")
    files = {path.name: path.read_text(encoding="utf-8").splitlines() for path in (project / "dict").iterdir()}
    used = {phone for line in files["lexicon.txt"] for phone in line.split()[1:]}
    assert used == {*files["nonsilence_phones.txt"], *files["silence_phones.txt"]}
    assert len(files["lexicon.txt"]) == len(files["lexiconp.txt"]) == len(lines) + 2
