"""Transcripts against a real Whisper, and its drafts in review."""

import csv
import shutil

import pytest

from corpus.audit.auditing import audit
from corpus.audit.checks.texts import judge_texts
from tests.corpus.audit.corpora import build, decide, desk, flags

SOURCE = {"path": "clips", "metadata": "clips.csv"}
SETTINGS = {"transcribe": {"model": "openai/whisper-base", "min_confidence": 0}, "splits": {"train": 1}}


@pytest.fixture(scope="module")
def sentences(data, tmp_path_factory):
    """Twelve read sentences, of which the first has a text that is not its own, and one more that has none."""
    folder = tmp_path_factory.mktemp("sentences")
    with (data / "common-voice-ar/validated.tsv").open(encoding="utf-8", newline="") as file:
        texts = {row["path"]: row["sentence"] for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)}
    paths = sorted((data / "common-voice-ar").rglob("*.mp3"), key=lambda path: path.stat().st_size)[20:33]
    texts |= {paths[0].name: "ذهبت الحافلة نحو السوق الكبير", paths[-1].name: ""}
    (folder / "clips").mkdir()
    with (folder / "clips.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("path", "text"), *((path.name, texts[path.name]) for path in paths)])
    for path in paths:
        shutil.copy(path, folder / "clips")
    build(folder, SOURCE, **SETTINGS)
    return folder, f"clips/{paths[0].name}"


def test_the_recipes_recogniser_finds_the_wrong_text_and_suggests_what_it_hears(sentences):
    folder, wrong = sentences
    audit(folder / "out")
    found = [flag.source for flag in flags(folder) if flag.kind == "suspect_text"]
    assert wrong in found
    assert len(found) <= 2
    assert desk(folder).queue("suspect_text", wrong)["items"][0]["suggestion"]["text"]


def test_a_recogniser_that_hears_little_right_flags_nothing(sentences):
    clips = [clip for clip in desk(sentences[0]).edition.clips if clip.text_source == "person"]
    check = judge_texts(clips, ["شكرا لكم"] * len(clips))
    assert (check.status, check.findings) == ("too_weak", [])


def test_an_accepted_draft_becomes_a_persons_text(sentences):
    folder = sentences[0]
    (draft,) = desk(folder).queue("drafts", "")["items"]
    assert build(folder, SOURCE, **SETTINGS)[draft["place"]]["text_source"] == "model"
    decide(folder, draft)
    row = build(folder, SOURCE, **SETTINGS)[draft["place"]]
    assert (row["text"], row["text_source"], row["text_confidence"]) == (draft["text"], "person", None)
    assert not desk(folder).queue("drafts", "")["items"]
