import json
import shutil
from pathlib import Path

import jiwer
import numpy as np
import pytest
import soundfile

import corpus
from corpus import learn
from corpus.learn.clips import Clips
from corpus.learn.protocols import divide
from corpus.learn.report import render
from corpus.learn.runs import open_run
from corpus.learn.units import sentence_codes
from corpus.release.reader import open_release
from schemas.errors import AswatError
from schemas.experiment import Protocol
from tests.corpus.learn.transcription.conftest import SMALL, spoken
from tests.support import RATE

UNTUNED = "decoding={language_weight: 0.5, word_bonus: 0, spelling_penalty: 10, neural_share: 0.5}"


def trained(strings, folder, model, *changes, target=None, **options):
    return learn.train(strings, learn.load_experiment(model, target=target, changes=changes), run=folder, **options)


def test_a_corpus_without_labels_gets_a_transcriber(strings, transcriber):
    found = learn.evaluate(transcriber)
    assert (found.model, found.target, found.decoder, found.leak) == ("ctc", "letters", "hybrid", None)
    assert found.wer < 0.25
    assert (found.language.vocabulary, found.language.oov_rate) == (3, 0)
    assert [group.name for group in found.by["dialect"]] == ["iraqi", "msa"]
    written = dict(line.split("\t") for line in Path(found.hypotheses).read_text("utf-8").splitlines())
    rows = list(corpus.stream(strings, "test", columns=["id", "text_normalized"]))
    assert found.wer == jiwer.wer([row["text_normalized"] for row in rows], [written[row["id"]] for row in rows])
    assert {path.suffix for path in transcriber.glob("fold-1/**/*.*")} <= {
        ".safetensors",
        ".json",
        ".npy",
        ".arpa",
        ".tsv",
        "",
    }


def test_compare_gives_each_decoder_a_row(transcriber, tmp_path):
    (tmp_path / "one.tsv").write_text(Path(learn.evaluate(transcriber).hypotheses).read_text().split("\t")[0])
    outside = Path(learn.score(transcriber, hypotheses=tmp_path / "one.tsv", to=tmp_path).report).with_suffix(".json")
    *ours, last = standings = learn.compare([outside, transcriber], decoders=["greedy", "viterbi", "wfst", "beam"])
    rates = {standing.decoder: standing.wer for standing in ours}
    assert max(rates["viterbi"], rates["wfst"], rates["beam"]) <= min(rates["greedy"], 0.25)
    assert (last.model, last.wer, last.test_set) == ("one.tsv", 1, ours[0].test_set)
    assert "viterbi" in learn.ranking(standings)


def test_the_hybrid_spells_a_word_that_the_lexicon_lacks(transcriber, tmp_path):
    (tmp_path / "words.txt").write_text("اثنان\nخمسة\n", "utf-8")
    changes = [f"language.vocabulary={tmp_path / 'words.txt'}"]
    hybrid, closed = (
        learn.evaluate(transcriber, changes=[*changes, f"decoding.method={m}"]) for m in ("hybrid", "beam")
    )
    # So small a model may spell the word a letter off, which only the rate of characters credits.
    assert hybrid.cer < closed.cer and closed.language.oov_rate <= closed.wer
    lines = (Path(found.hypotheses).read_text("utf-8").splitlines() for found in (hybrid, closed))
    spelled, listed = ({word for line in own for word in line.split()[1:]} for own in lines)
    assert listed <= {"اثنان", "خمسة"} and spelled - {"اثنان", "خمسة"}


def test_extra_text_is_learnt_without_the_test_sentences(strings, transcriber, tmp_path):
    tested = [row["text"] for row in corpus.stream(strings, "test", columns=["text"])]
    (tmp_path / "more.txt").write_text("\n".join([*tested, "ستة ناس", "٥ ناس"]), "utf-8")
    changes = [UNTUNED, f"language={{text: {tmp_path / 'more.txt'}, transcripts: false}}"]
    network = "language.neural={kind: recurrent, width: 8, min_steps: 10}"
    clean = learn.evaluate(transcriber, changes=[*changes, network]).language
    assert (clean.seen_sentences, clean.vocabulary) == (0, 3) and clean.oov_rate > 0 and clean.neural_perplexity > 1
    leaking = learn.evaluate(transcriber, changes=[*changes, "language.keep_held_out=true"])
    assert "100% of the sentences are in the language model's text" in learn.summary(leaking)


def test_an_arpa_file_stands_in_for_the_estimate(transcriber):
    own = transcriber / "fold-1/language/ngram.arpa"
    given = learn.evaluate(transcriber, changes=[f"language={{arpa: {own}, transcripts: false}}"], noise_snrs_db=[-20])
    assert (given.wer, given.language.perplexity) == ((e := learn.evaluate(transcriber)).wer, e.language.perplexity)
    assert given.by["added_noise"][0].wer > 0.5


@pytest.mark.parametrize(
    ("model", "target", "changes"),
    [
        ("ctc-recurrent", "phonemes", SMALL),
        ("ctc-transformer", "vowelled", SMALL),
        ("attention", None, SMALL),
        ("gmm-hmm", None, ["acoustic={monophone_passes: 6, passes: 1, gaussians: 2}"]),
    ],
)
def test_each_kind_of_model_learns(strings, tmp_path, model, target, changes):
    found = learn.evaluate(trained(strings, tmp_path, model, *changes, UNTUNED, target=target))
    assert found.wer < 0.35
    assert ("vowelled" in found.profiles) == (target == "vowelled")
    assert (found.phoneme_error_rate is not None) == (target == "phonemes")
    simplest = open_run(tmp_path).record.experiment.acoustic.abilities.decoders[-1]
    assert learn.evaluate(tmp_path, changes=[f"decoding.method={simplest}"]).cer < 0.6


def test_an_interrupted_transcriber_ends_as_an_unbroken_one(strings, tmp_path):
    changes = [*SMALL, UNTUNED, "training={min_steps: 9, checks: 3}"]

    def stop_at_the_second_check(message):
        if message.startswith("Epoch") and (tmp_path / "broken/fold-1/resume.safetensors").exists():
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        trained(strings, tmp_path / "broken", "ctc", *changes, say=stop_at_the_second_check)
    resumed, whole = (open_run(trained(strings, tmp_path / name, "ctc", *changes)) for name in ("broken", "whole"))
    assert resumed.histories[0].checks == whole.histories[0].checks


def test_unseen_text_keeps_each_sentence_on_one_side(strings):
    clips = Clips(open_release(strings))
    codes = sentence_codes(clips)
    (fold,) = divide(clips, codes, Protocol(name="unseen_text"), seed=0)
    sides = [set(codes[rows]) for rows in (fold.train, fold.validation, fold.test)]
    assert all(sides) and sum(map(len, sides)) == len(set(codes)) < len(codes)


def test_predict_takes_long_files_and_needs_no_corpus(aswat, data, transcriber, tmp_path):
    run = Path(shutil.copytree(transcriber, tmp_path / "run"))
    record = json.loads((run / "run.json").read_bytes())
    record["release"]["path"] = str(tmp_path / "gone")
    (run / "run.json").write_text(json.dumps(record))
    words = spoken(data, ["five", "six"], speaker=5, take=0)
    soundfile.write(tmp_path / "short.wav", words, RATE)
    soundfile.write(tmp_path / "long.wav", np.concatenate([words, np.zeros(30 * RATE), words]), RATE)
    done = aswat("predict", run, "short.wav", "absent.wav", "long.wav", status=1, cwd=tmp_path)
    assert done.stdout.splitlines() == ["short.wav\tخمسة ستة", "long.wav\tخمسة ستة خمسة ستة"]


def test_the_commands_print_the_rates(aswat, strings, transcriber):
    done = aswat("train", strings, "--run", transcriber, "--untracked", "--json", *(f"--set={one}" for one in SMALL))
    printed, found = json.loads(done.stdout), learn.evaluate(transcriber)
    assert (printed["wer"], printed["cer"], printed["ser"]) == (found.wer, found.cer, found.ser)


def test_users_text_stays_text_in_the_report(transcriber, tmp_path):
    (tmp_path / "words.txt").write_text("اثنان\n", "utf-8")  # so that there are errors to show
    changes = ["decoding.method=viterbi", f"language.vocabulary={tmp_path / 'words.txt'}"]
    found = learn.evaluate(transcriber, changes=changes, split="validation")
    found.alignments[0].pairs[0], found.confusions[0] = ("<script>", "<script>x"), ("<script>", "", 1)
    found.alignments[0].speaker = found.by["speaker"][0].name = "<script>"
    page = render(found, open_run(transcriber).record)
    assert "<script>" not in page and "&lt;script&gt;" in page


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"changes": ["training.epochs=3"]}, "only language"),
        ({"changes": ["decoding.method=best"]}, "decoding.method"),
        ({"changes": ["language.text=absent.txt"]}, "no file absent.txt"),
        ({"changes": ["language.transcripts=false"]}, "needs some text"),
        ({"changes": ["language.neural.kind=recurrent", "decoding.method=wfst"]}, "needs the beam"),
        ({"profile": "strict"}, "not a profile"),
    ],
)
def test_mistakes_in_scoring_are_named(transcriber, options, message):
    with pytest.raises(AswatError, match=message):
        learn.evaluate(transcriber, **options)


@pytest.mark.parametrize(
    ("model", "change", "message"),
    [
        ("gmm-hmm", "decoding.method=greedy", "choose from wfst, viterbi"),
        ("whisper", "target=phonemes", "can't spell in phonemes"),
        ("ctc", "features.kind=waveform", "only they"),
        ("ctc", "training.max_clip_seconds=0.1", "every training clip is too long"),
        ("digits-hmm", "language.order=2", "only a transcriber"),
    ],
)
def test_mistakes_in_training_are_named(strings, tmp_path, model, change, message):
    with pytest.raises(AswatError, match=message):
        trained(strings, tmp_path, model, change)
    assert {path.name for path in tmp_path.iterdir()} <= {".lock"}
