import os
import shutil
import subprocess
import sys

import pytest
import soundfile

import corpus
from corpus.audit.review.desk import Answer, Desk
from corpus.pipeline.batches import Batches, local_executor
from corpus.pipeline.listening.passes import _few_at_once
from corpus.release.folder import CorpusFolder
from corpus.transcribe.models import ready
from tests.support import RATE, notices, tone, write_recipe
from tests.talks import TINY, build, clear_sentences, process_id, spoken_in, word, write_talk

pytestmark = pytest.mark.usefixtures("warm_workers")
DRAFTS = {"model": TINY, "min_confidence": 0}


@pytest.fixture
def folder(data, tmp_path):
    for number in range(3):
        write_talk(tmp_path / "talks" / f"{number}.wav", clear_sentences()[2 * number : 2 * number + 2])
    return tmp_path


def test_drafts_are_marked_and_stay_out_of_the_references_until_confirmed(folder):
    settings = {"transcribe": DRAFTS, "splits": {"train": 0.34, "validation": 0.33, "test": 0.33}}
    summary, rows, _ = build(folder, **settings)
    held = [row for row in rows if row["split"] != "train"]
    assert {row["split"] for row in held} == {"validation", "test"}
    assert all(value is None for row in held for name, value in row.items() if name.startswith(("text", "phon")))
    assert any(f"{len(held)} clips have no text until" in note for note in summary.notes)
    for row in rows:
        if row not in held:
            assert row["text"] and row["phonemes"] and row["text_source"] == "model" and 0 < row["text_confidence"] <= 1

    desk = Desk(CorpusFolder.existing(folder / "out"))
    draft = desk.decide(Answer(held[0]["id"], "accept"))["text"]
    desk.decide(Answer(held[1]["id"], "accept", text="كلام مصحح"))
    _, rows, steps = build(folder, **settings)
    texts = {row["id"]: (row["text"], row["text_source"]) for row in rows if row["split"] != "train" and row["text"]}
    assert texts == {held[0]["id"]: (draft, "person"), held[1]["id"]: ("كلام مصحح", "person")}
    assert not steps & {"transcribe", "render"}


def test_only_new_speech_is_heard_and_a_person_s_text_never(folder):
    _, before, _ = build(folder, transcribe=DRAFTS)
    write_talk(folder / "talks" / "typed.wav", clear_sentences()[6:7])
    (folder / "talks" / "typed.txt").write_text("كما كتبها صاحبها", "utf-8")
    _, rows, steps = build(folder, transcribe=DRAFTS)
    (typed,) = (row for row in rows if row not in before)
    assert (typed["text"], typed["text_source"]) == ("كما كتبها صاحبها", "person")
    assert not steps & {"model", "transcribe"}

    _, rows, steps = build(folder, transcribe=DRAFTS | {"min_confidence": 1})
    assert [row["text"] for row in rows if row["text"]] == ["كما كتبها صاحبها"]
    assert "no_draft" in notices(folder / "out", "flagged").values()
    assert "transcribe" not in steps

    write_talk(folder / "talks" / "new.wav", clear_sentences()[7:])
    _, rows, steps = build(folder, transcribe=DRAFTS)
    assert "transcribe" in steps
    assert all(row in rows for row in before) and all(row["text"] for row in rows)


def test_a_stopped_build_keeps_what_was_heard(folder, monkeypatch):
    monkeypatch.setattr("corpus.pipeline.listening.passes._LEAST_BATCH", 1)
    recipe, totals = write_recipe(folder, "talks", transcribe=DRAFTS), []

    def stop_after_a_batch(step, done, total):
        if step == "transcribe" and not done:
            totals.append(total)
        elif step == "transcribe" and len(totals) == 1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        corpus.build(recipe, folder / "out", workers=1, progress=stop_after_a_batch)
    assert corpus.build(recipe, folder / "out", workers=1, progress=stop_after_a_batch).version == 1
    assert 0 < totals[1] < totals[0]


def test_a_model_s_folder_is_not_published(folder):
    shutil.copytree(ready(TINY), folder / "hudas-model")
    assert all(row["text"] for row in build(folder, transcribe=DRAFTS | {"model": "hudas-model"})[1])
    assert not any(b"hudas" in path.read_bytes() for path in (folder / "out" / "v1").rglob("*.*"))


def test_a_missing_model_gives_one_message_and_costs_no_work(folder, aswat):
    recipe = write_recipe(folder, "talks", transcribe=DRAFTS)
    offline = os.environ | {"HF_HOME": str(folder / "hf"), "HF_HUB_OFFLINE": "1", "COLUMNS": "400"}
    offline |= {"HF_HUB_CACHE": str(folder / "hf"), "HF_ASSETS_CACHE": str(folder / "hf")}
    done = aswat("build", recipe, "--out", folder / "out", "--untracked", "--workers", 1, status=1, env=offline)
    (message,) = (line for line in done.stderr.splitlines() if not line.endswith("..."))
    assert TINY in message and "the hub can't be reached" in message
    summary, _, steps = build(folder, transcribe=DRAFTS)
    assert summary.version == 1 and "transcribe" in steps and "analyse" not in steps


def test_a_session_of_prompts_becomes_labelled_clips(data, tmp_path):
    labels = {"one": "واحِد", "four": "أربعة", "five": "خمسة", "eight": "ثمانية", "hello": "السلام عليكم ورحمة الله"}
    said = [("one", 1), ("one", 2), ("four", 1), ("five", 1), ("five", 2), ("eight", 1)]
    spoken = [word(2, label, take, labels[label]) for label, take in said]
    spoken.insert(3, clear_sentences()[4])
    times = write_talk(tmp_path / "talks" / "huda.wav", spoken)
    source = {"path": "talks", "segment": "prompts", "speaker": "huda"}
    _, rows, _ = build(tmp_path, source, transcribe=DRAFTS, labels=labels)
    assert len(rows) >= 5
    assert all([spoken[index].text for index in spoken_in(row, times)] == [row["text"]] for row in rows)
    assert len({row["label"] for row in rows}) == 4
    assert {(row["text_source"], row["speaker_source"]) for row in rows} == {("mixed", "person")}
    assert set(notices(tmp_path / "out").values()) == {"no_prompt_fits"}
    assert notices(tmp_path / "out", "flagged")["talks/huda.wav"] == "prompt_not_heard"

    (tmp_path / "talks" / "huda.txt").write_text("one\nvmAnyp", "utf-8")
    _, rows, _ = build(tmp_path, source | {"buckwalter": True}, transcribe=DRAFTS, labels=labels)
    assert [row["text"] for row in rows] == [labels["one"], labels["one"], labels["eight"]]


def test_a_default_build_loads_neither_torch_nor_a_recogniser(tmp_path):
    """Stand-ins shadow the libraries, in the workers too, and leave a file if they are imported."""
    (tmp_path / "shadows").mkdir()
    for name in ("torch", "transformers", "ctranslate2"):
        (tmp_path / "shadows" / f"{name}.py").write_text(f"open({str(tmp_path / 'loaded')!r}, 'a').write(__name__)")
    (tmp_path / "clips" / "beep").mkdir(parents=True)
    soundfile.write(tmp_path / "clips" / "beep" / "a_NO_1.flac", tone(300) * tone(2), RATE)
    recipe = write_recipe(tmp_path, labels={"beep": "صفارة"}, augment=True)
    script = "import sys, corpus; sys.path.insert(0, sys.argv[1]); corpus.build(*sys.argv[2:], workers=1)"
    subprocess.run([sys.executable, "-c", script, tmp_path / "shadows", recipe, tmp_path / "out"], check=True)
    assert (tmp_path / "out" / "v1").exists() and not (tmp_path / "loaded").exists()


def test_a_large_model_is_loaded_by_few_workers(tmp_path):
    batches = Batches(_few_at_once(local_executor(4), 2), 2, tmp_path, 60, lambda *_: None)
    workers = [pid for pid, _ in batches.run("pid", process_id, range(8), [1] * 8, 1, 1)]
    assert len(workers) == 8 and len(set(workers)) <= 2
