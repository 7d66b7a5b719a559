import json
from pathlib import Path

import jiwer
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import corpus
from corpus import learn
from corpus.learn.transcription.errors import Errors, aligned
from corpus.learn.transcription.hypotheses import read_hypotheses
from schemas.errors import AswatError

words = st.sampled_from(["و", "في", "باب", "بابا", "a"])
said, heard = (st.lists(words, min_size=least, max_size=7).map(" ".join) for least in (1, 0))


@given(st.lists(st.tuples(said, heard), min_size=1, max_size=5))
def test_the_scores_are_jiwers(pairs):
    references, hypotheses = map(list, zip(*pairs, strict=True))
    ours, theirs = Errors(references, hypotheses).rates(), jiwer.process_words(references, hypotheses)
    assert (ours.wer, ours.cer) == pytest.approx((theirs.wer, jiwer.cer(references, hypotheses)))
    assert all(getattr(ours, kind) == getattr(theirs, kind) for kind in ("substitutions", "deletions", "insertions"))
    assert ours.ser == pytest.approx(np.mean([jiwer.wer(*pair) > 0 for pair in pairs]))


@given(said, heard)
def test_an_alignment_keeps_every_word(reference, hypothesis):
    sides = zip(*aligned(reference, hypothesis), strict=True)
    assert [" ".join(filter(None, side)) for side in sides] == [reference, hypothesis]


def test_the_interval_covers_the_rate_of_new_speakers():
    rng, speakers, covered = np.random.default_rng(0), np.repeat(range(6), 10), 0
    for _ in range(100):
        dropped = rng.binomial(10, rng.beta(3, 27, 6)[speakers])
        low, high = Errors(["a " * 10] * 60, ["a " * (10 - count) for count in dropped]).interval(speakers)
        covered += low < 0.1 < high < 1
    assert covered >= 90
    assert Errors(["a"] * 60, ["a"] * 60).interval(speakers)[1] > 0.05


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("text", "spk-1-b2 نعم، لا\nspk-1-a1\n"),
        ("out.tsv", "b2\tنعم، لا\r\n\r\na1\t\r\n"),
        ("out.tsv", "text\tid\nنعم، لا\tb2\n\ta1\n"),
        ("out.csv", 'id,hypothesis\nb2,"نعم، لا"\na1\n'),
        ("out.csv", "audio/b2.wav,نعم، لا\naudio/a1.wav,\n"),
        (
            "nemo.json",
            '{"audio_filepath": "x/b2.flac", "text": "?", "pred_text": "نعم، لا"}\n{"id": "a1", "text": null}',
        ),
    ],
)
def test_hypotheses_in_any_usual_form(tmp_path, name, content):
    (tmp_path / name).write_text(content, "utf-8-sig")
    assert read_hypotheses(tmp_path / name, ["a1", "b2"]) == {1: "نعم، لا", 0: ""}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n", "is empty"),
        ("c3 لا", "no clip 'c3'"),
        ("a1 لا\na1 لا", "line 2: a1 has"),
        ('{"id": 1', "line 1: expected"),
    ],
)
def test_bad_hypotheses_are_named(tmp_path, content, message):
    (tmp_path / "text").write_text(content, "utf-8")
    with pytest.raises(AswatError, match=message):
        read_hypotheses(tmp_path / "text", ["a1"])


def test_another_systems_file_is_scored_under_every_profile(aswat, strings, tmp_path):
    missing, noisy, *rows = corpus.stream(strings, "test", columns=["id", "text"])
    lines = [f"{row['id']}\t{row['text'].replace('ة', 'ه')}" for row in rows] + [f"{noisy['id']}\t{noisy['text']} x"]
    (tmp_path / "<i>.tsv").write_text("\n".join(lines), "utf-8")
    found = json.loads(aswat("score", strings, "--hypotheses", "<i>.tsv", "--json", cwd=tmp_path).stdout)
    respelled, dropped = sum(row["text"].count("ة") for row in rows), len(missing["text"].split())
    assert (found["substitutions"], found["deletions"], found["insertions"]) == (respelled, dropped, 1)
    assert found["profiles"]["lenient"]["wer"] == pytest.approx((dropped + 1) / found["words"])
    assert found["profiles"]["vowelled"]["wer"] == found["wer"]
    assert sum(group["words"] for group in found["by"]["dialect"]) == found["words"]
    page = (tmp_path / found["report"]).read_text("utf-8")
    assert "<i>" not in page and "1 of the clips have no hypothesis" in page and "سته" in page

    with pytest.raises(AswatError, match="another --split"):
        learn.score(strings, hypotheses=tmp_path / "<i>.tsv", split="validation", to=tmp_path)
    own = tmp_path / found["hypotheses"]
    with pytest.raises(AswatError, match="would overwrite"):
        learn.score(strings, hypotheses=own, to=Path(own).parent)
