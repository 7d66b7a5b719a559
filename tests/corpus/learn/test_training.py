import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
import soundfile
import soxr
import torch
from sklearn.ensemble import RandomForestClassifier
from torch import nn

from corpus import learn, stream
from corpus.features import extract, windows
from corpus.learn.optimisers import Optimisers
from corpus.learn.report import render
from corpus.learn.runs import open_run
from corpus.learn.trees import Forest
from schemas.errors import AswatError
from schemas.experiment import Experiment, Training
from schemas.experiment_features import Features
from schemas.experiment_models import Trees
from tests.corpus.learn.conftest import QUICK

BRIEF = "training={epochs: 1, min_steps: 40, batch_size: 16, checks: 2, learning_rate: 0.01}"


def test_the_default_model_recognises_unseen_speakers(run):
    evaluation = learn.evaluate(run)
    assert evaluation.accuracy > 0.85
    assert (evaluation.clips, evaluation.speakers, evaluation.leak) == (24, 2, None)
    assert np.trace(evaluation.confusion) / 24 == evaluation.accuracy
    assert [score.clips for score in evaluation.by["dialect"]] == [12, 12]
    assert [score.name for score in evaluation.by["added_noise"]] == ["20 dB", "10 dB", "0 dB"]
    assert "خَمْسَة" in Path(evaluation.report).read_text("utf-8")


@pytest.mark.parametrize(
    ("model", "changes"),
    [
        ("iraqi-base-cnn-small", [BRIEF, "training.min_steps=120", "network.blocks=[[8], [16]]"]),
        ("iraqi-cnn-lstm-small", [BRIEF]),
        ("amsvt-small", [BRIEF, "network.layers=1"]),
        ("amsvt-gru", [BRIEF, "features={kind: plp, hop_ms: 30}"]),
        ("digits-ann", [BRIEF]),
        ("digits-hmm", ["hmm={monophone_passes: 4, passes: 1, gaussians: 2}"]),
        ("electrolarynx-cnn-lstm", [BRIEF, "network.units=16"]),
        ("electrolarynx-xgb", ["trees.count=10"]),
        ("electrolarynx-cnn-rf", [BRIEF]),
    ],
)
def test_each_kind_of_model_learns_and_loads_again(digits, tmp_path, model, changes):
    run = learn.train(digits, learn.load_experiment(model, protocol="multi_speaker", changes=changes), run=tmp_path)
    evaluation = learn.evaluate(run, noise_snrs_db=())
    assert evaluation.accuracy > 0.55  # chance is a third
    assert "This test leaks" in learn.summary(evaluation)
    assert "This test leaks" in Path(evaluation.report).read_text("utf-8")
    assert {path.suffix for path in (run / "fold-1").iterdir()} <= {".safetensors", ".json", ".npy", ".ubj"}


@pytest.mark.parametrize(
    ("model", "changes"),
    [
        ("default", [*QUICK, "training.min_steps=9"]),
        ("digits-hmm", ["hmm={monophone_passes: 2, passes: 1, gaussians: 1}"]),
    ],
)
def test_an_interrupted_run_ends_as_an_unbroken_one(digits, tmp_path, model, changes):
    experiment = learn.load_experiment(model, changes=changes)
    checks = []

    def stop_at_the_second_check(message):
        checks.extend([message] * message.startswith("Epoch"))
        if len(checks) == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        learn.train(digits, experiment, run=tmp_path / "broken", say=stop_at_the_second_check)
    with pytest.raises(AswatError, match="has not finished"):
        learn.evaluate(tmp_path / "broken")
    said = []
    resumed = open_run(learn.train(digits, experiment, run=tmp_path / "broken", say=said.append))
    whole = open_run(learn.train(digits, experiment, run=tmp_path / "whole"))
    assert checks[0] not in said
    assert resumed.histories[0].checks == whole.histories[0].checks


def test_the_checkpoint_kept_is_the_best_on_validation(digits, tmp_path):
    overfitting = learn.load_experiment("digits-ann", target="dialect", changes=[BRIEF, "training.checks=8"])
    evaluation = learn.evaluate(learn.train(digits, overfitting, run=tmp_path), split="validation", noise_snrs_db=())
    best = min((history := evaluation.histories[0]).checks, key=lambda check: check.validation_loss)
    assert history.checks[history.best] == best != history.checks[-1]
    assert evaluation.accuracy == pytest.approx(best.validation_accuracy)
    assert [score.name for score in evaluation.classes] == ["egyptian", "iraqi"]


def test_no_run_or_file_is_overwritten(digits, quick, run, tmp_path):
    with pytest.raises(AswatError, match="another release, settings or seed"):
        learn.train(digits, quick, seed=1, run=run)
    (tmp_path / "notes.txt").touch()
    with pytest.raises(AswatError, match="holds other files"):
        learn.train(digits, quick, run=tmp_path)


@pytest.mark.parametrize(
    ("target", "message"),
    [("gender", "needs two values of gender"), ("speaker_id", "occurs in training"), ("colour", "choose a --target")],
)
def test_a_target_that_cannot_be_learnt_is_refused(digits, tmp_path, target, message):
    with pytest.raises(AswatError, match=message):
        learn.train(digits, learn.load_experiment(target=target), run=tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_an_experiment_made_in_python_is_checked_too(digits, tmp_path):
    experiment = Experiment(name="mine", network={"kind": "recurrent", "cell": "gru", "units": 0})
    with pytest.raises(AswatError, match=r"network\.units: 0 is too small"):
        learn.train(digits, experiment, run=tmp_path / "run")


def test_a_damaged_model_is_named(run, tmp_path):
    shutil.copytree(run, tmp_path / "run")
    (tmp_path / "run/fold-1/network.safetensors").write_bytes(b"cut off")
    with pytest.raises(AswatError, match="damaged model"):
        list(learn.predict(tmp_path / "run", []))


def test_compare_groups_seeds_and_ranks_leaking_tests_last(digits, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    models = [
        learn.load_experiment("electrolarynx-rf", protocol=protocol, changes=["trees.count=5", "protocol.folds=3"])
        for protocol in ("multi_speaker", "cross_validation")
    ]
    honest, leaking = standings = learn.compare([digits], models, seeds=2, noise_snrs_db=())
    assert leaking.accuracy > honest.accuracy == pytest.approx(np.mean(honest.accuracy_by_seed))
    assert (honest.protocol, len(honest.runs), honest.leak) == ("cross_validation", 2, None)
    assert "multi_speaker (leaks)" in learn.ranking(standings)
    assert learn.evaluate(leaking.runs[0], on=digits, noise_snrs_db=()).leak


def test_muon_leaves_frozen_weights_be():
    network = nn.ModuleDict({"encoder": nn.Sequential(nn.Linear(3, 3).requires_grad_(False), nn.Linear(3, 3))})
    before = [layer.weight.clone() for layer in network.encoder]
    network.encoder(torch.ones(3)).sum().backward()
    Optimisers(network, Training(optimiser="muon", weight_decay=0.1), {}).step(1)
    assert [torch.equal(layer.weight, old) for layer, old in zip(network.encoder, before, strict=True)] == [True, False]


def test_a_faster_layer_takes_longer_steps_and_resumes():
    network = nn.Sequential(nn.Linear(1, 1), nn.Linear(1, 1))
    first, resumed = (Optimisers(network, Training(learning_rate=0.01), {network[1]: 10}) for _ in range(2))
    before = [layer.bias.item() for layer in network]
    network(torch.ones(1)).backward()
    first.step(0.5)
    moved = [abs(layer.bias.item() - old) for layer, old in zip(network, before, strict=True)]
    assert moved == pytest.approx([0.005, 0.05], rel=0.01)
    resumed.restore(first.tensors())
    assert resumed.tensors() == first.tensors()


def test_a_run_is_still_ours_after_its_model_gains_a_setting(digits, quick, run, tmp_path):
    older = Path(shutil.copytree(run, tmp_path / "run"))
    record = json.loads((older / "run.json").read_bytes())
    del record["experiment"]["network"]["kernel"]
    (older / "run.json").write_text(json.dumps(record))
    said = []
    assert learn.train(digits, quick, run=older, say=said.append) == older and not said


def test_a_missing_library_is_named_and_frees_the_folder(digits, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "xgboost", None)
    with pytest.raises(AswatError, match="needs xgboost: pip install"):
        learn.train(digits, "electrolarynx-xgb", run=tmp_path)
    assert not (tmp_path / "run.json").exists()


def test_reading_a_scored_run_loads_no_heavy_library(run):
    learn.evaluate(run)
    program = f"import sys; from corpus import learn; learn.compare([{str(run)!r}]); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert not {"torch", "sklearn", "scipy.stats", "onnxruntime", "numba"} & set(loaded)


def test_a_saved_forest_votes_as_scikit_learns():
    rng = np.random.default_rng(0)
    vectors, targets = rng.normal(size=(200, 5)).astype(np.float32), rng.choice([0, 1, 3], 200)
    forest = Forest()
    forest.fit(vectors[:100], targets[:100], 4, Trees(kind="random_forest", count=7, depth=4), seed=0)
    reference = RandomForestClassifier(7, max_depth=4, random_state=0).fit(vectors[:100], targets[:100])
    assert forest.probabilities(vectors)[:, [0, 1, 3]] == pytest.approx(reference.predict_proba(vectors), abs=1e-6)


def test_onnx_gives_the_same_logits_from_its_own_metadata(digits, run):
    session = onnxruntime.InferenceSession(learn.export_onnx(run))
    notes = session.get_modelmeta().custom_metadata_map
    features = Features.model_validate_json(notes["features"])
    clips = [extract(row["audio"], 16000, features) for row in stream(digits, "validation")]
    length = session.get_inputs()[0].shape[1]
    logits = [session.run(None, {"windows": windows(clip, length, features)})[0].mean(0) for clip in clips]
    assert np.array(logits) == pytest.approx(open_run(run).models[0].logits(clips), abs=1e-3)
    assert sorted(json.loads(notes["classes"])) == ["five", "six", "two"]


def test_users_text_stays_text_in_the_report(run):
    evaluation = learn.evaluate(run)
    evaluation.classes[0].name = evaluation.classes[1].words = evaluation.by["speaker"][0].name = "<script>"
    page = render(evaluation, open_run(run).record)
    assert "<script>" not in page and "&lt;script&gt;" in page


def test_the_commands(aswat, data, digits, run, tmp_path):
    trained = aswat("train", digits, "--run", run, "--untracked", "--json", *(f"--set={change}" for change in QUICK))
    assert json.loads(trained.stdout)["accuracy"] == learn.evaluate(run).accuracy

    word, rate = soundfile.read(data / "speech-commands-digits/five/00000003_NO_09.flac")
    raw = np.pad(soxr.resample(word, rate, 44100) / 10, 60000)
    soundfile.write(tmp_path / "raw.ogg", np.stack([raw, raw], 1), 44100)
    (tmp_path / "empty.wav").touch()
    predicted = aswat("predict", run, tmp_path / "empty.wav", tmp_path / "raw.ogg", status=1)
    assert predicted.stdout.split("\t")[1] == "five"
    assert "empty.wav" in predicted.stderr
