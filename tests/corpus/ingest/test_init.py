import csv
import re

import pytest

from corpus.ingest.plan import make_plan
from corpus.ingest.recipes.loading import load_recipe
from corpus.ingest.setup.findings import findings
from corpus.ingest.setup.proposal import propose
from corpus.ingest.setup.scaffold import write_scaffold
from corpus.ingest.setup.survey import survey
from tests.corpus.ingest.collection import said, sound, stretches


def every(template, first, second):
    return [template.format(a=a, b=b, take=take) for a in first.split() for b in second.split() for take in (1, 2, 3)]


@pytest.mark.parametrize(
    ("names", "pattern", "if_labels"),
    [
        (every("{a}/{b}_NO_{take}.wav", "zero one", "001 002"), "{label}/{speaker}_NO_{take}", None),
        (every("{a}/{b}/{take}.m4a", "أحمد هدى", "صفر واحد"), "{speaker}/{label}/*", None),
        (every("{a}/{b}_{take}.wav", "Ahmed Huda", "s1 s2"), "*/{speaker}_{take}", "{label}/{speaker}_{take}"),
        (every("{a}/PTT-2024010{b}-WA000{take}.opus", "Ahmed Huda", "1 2"), "{speaker}/*", "{label}/*"),
        (every("{a}/{b}/{take}.wav", "male female", "p1 p2"), "{gender}/{speaker}/*", None),
        (["Ahmed/a.wav", "Huda/day 1/a.wav", "Huda/b.wav"], "{speaker}/**/*", "{label}/**/*"),
        (every("{a}/{b}{take}.wav", "train test", "x y"), None, None),
        (every("{a}/{b}00{take}.wav", "Ahmed", "EGY GLF"), "*/{dialect}{number:d}", None),
        (every("{a}/{b}00{take}.wav", "1 2", "EGY GLF"), "{speaker}/{dialect}{number:d}", None),
        (every("{a}{b}_{take}.wav", "EGY GLF", "01 02"), "{speaker}_{take}", None),
        (every("{a}/{b}{take}.wav", "training_data testing_data", "x y"), None, None),
        (["Ahmed 0770.wav", "Huda 0780.wav"], None, None),
    ],
)
def test_proposals_never_make_a_name_a_label(names, pattern, if_labels):
    proposal = propose(names, (), ())
    assert ((proposal.pattern, proposal.if_labels) if proposal else (None, None)) == (pattern, if_labels)


def test_init_writes_a_recipe_and_sheets_that_can_be_filled_in(put, aswat, tmp_path):
    folder = put(*every("{a}/{b}_{take}.wav", "no yes", "=cmd() +964770"), others={"yes/=cmd()_4.wav": "damaged"})
    report = aswat("init", folder).stdout
    for fact in (
        "13 (13 wav)",
        "hours",
        "{label}/{speaker}_{take}",
        "Missing   text, gender",
        "1 files can't be opened",
    ):
        assert fact in report
    sheet = (folder / "speakers.csv").read_text(encoding="utf-8-sig")
    assert [row[0] for row in csv.reader(sheet.splitlines())] == ["speaker", "'+964770", "'=cmd()"]
    (folder / "speakers.csv").write_text(sheet.replace("=cmd(),", "=cmd(),F"))
    recipe = folder / "recipe.yaml"
    recipe.write_text(recipe.read_text(encoding="utf-8").replace('"no": ""', '"no": لا'), encoding="utf-8")
    plan = make_plan(*load_recipe(folder), tmp_path / "out")
    assert (said(plan, "speaker", "gender", "text")["no/=cmd()_1.wav"], plan.flagged) == (
        ("=cmd()", "female", "لا"),
        [],
    )
    assert "--force" in aswat("init", folder, status=1).stderr
    aswat("init", folder, "--force")
    assert "=cmd(),F" in (folder / "speakers.csv").read_text()


@pytest.mark.parametrize("destination", ["in", "elsewhere"])
def test_files_that_nothing_describes_get_a_sheet(put, tmp_path, destination):
    folder = put("+964 770.wav", "b.wav")
    recipe, _, clips = write_scaffold(survey(folder), tmp_path / destination)
    clips.write_text(clips.read_text(encoding="utf-8-sig").replace("770.wav,", "770.wav,Ali"))
    plan = make_plan(*load_recipe(recipe), tmp_path / "out")
    assert (stretches(plan, "speaker"), plan.flagged) == ([("Ali",), (None,)], [])


def test_every_switched_off_line_can_be_switched_on(put):
    folder = put(others={"a.wav": sound("a", channels=2)})
    recipe = write_scaffold(survey(folder), folder)[0]
    text, count = re.subn(r"(?m)^( *)# (?= *[a-z_]+:\s)", r"\1", recipe.read_text(encoding="utf-8"))
    recipe.write_text(text, encoding="utf-8")
    assert count > 12
    assert load_recipe(recipe)[0].sources[0].channels == "speakers"


@pytest.mark.parametrize(
    ("text", "expected"), [("sud~ AlbAb", True), ("sed el bab ya 3ammi", False), ("I saw Ali", False)]
)
def test_buckwalter_is_noticed(put, text, expected):
    found = survey(put("a.wav", others={"a.txt": text}))
    assert (("Layout", "transcripts in Buckwalter") in findings(found)) == expected
    assert load_recipe(write_scaffold(found, found.folder)[0])[0].sources[0].buckwalter == expected


def test_numbered_folders_of_dialects_are_not_speakers(put):
    codes = enumerate(["EGY", "GLF", "LAV", "MSA", "NOR"])
    takes = [("training_data", 1), ("training_data", 2), ("testing_data", 3)]
    found = survey(put(*(f"{part}/{n}/{code}00000{take}.wav" for n, code in codes for part, take in takes)))
    assert (found.speakers, found.dialects) == ([], ["egyptian", "gulf", "levantine", "maghrebi", "msa"])
    assert "testing_data, training_data" in dict(findings(found))["Splits"]


def test_one_recording_is_built_by_the_defaults(put, tmp_path):
    plan = make_plan(*load_recipe(put("talk.wav", "other.wav") / "talk.wav"), tmp_path / "out")
    assert [recording.source for recording in plan.recordings] == ["talk.wav"]


def test_the_real_digits(data):
    found = survey(data / "speech-commands-digits")
    assert (len(found.speakers), len(found.labels), found.plan.rejected) == (30, 10, [])
    assert found.hours == pytest.approx(3000 / 3600)
