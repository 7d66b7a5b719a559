from typing import get_args

import pytest
import torch
from torch import nn

from corpus.learn import experiment_names, load_experiment
from corpus.learn.networks import Network
from flows.commands import learn_options
from schemas.errors import AswatError
from schemas.experiment import Experiment, ProtocolName
from schemas.experiment_transcribers import Method


def network(model, frames, classes):
    with torch.device("meta"):
        return Network(load_experiment(model), frames, classes)


@pytest.mark.parametrize(
    ("model", "trainable"),
    [
        ("iraqi-base-cnn", 66_806),
        ("iraqi-cnn-lstm", 78_960_514),
        ("iraqi-base-cnn-lstm", 45_455_232),
        ("iraqi-deep-cnn-lstm", 81_705_214),
    ],
)
def test_iraqi_networks_have_the_papers_parameter_counts(model, trainable):
    weights = network(model, 297, 22).named_parameters()
    # torch gives an LSTM two biases where Keras gives one.
    assert sum(tensor.numel() for name, tensor in weights if "bias_hh" not in name) == trainable


def test_the_digit_perceptron_is_143_40_15_10():
    layers = [layer for layer in network("digits-ann", 13, 10).modules() if isinstance(layer, nn.Linear)]
    assert [layers[0].in_features, *(layer.out_features for layer in layers)] == [143, 40, 15, 10]


def test_amsvt_takes_a_shorter_clip_as_it_is():
    assert network("amsvt", 501, 10)(torch.zeros(2, 300, 128, device="meta")).shape == (2, 10)


def test_every_experiment_in_the_catalog_loads_under_its_own_name():
    assert [load_experiment(name).name for name in experiment_names()] == experiment_names()


def test_an_experiment_equals_itself_read_back_from_a_run():
    for experiment in map(load_experiment, experiment_names()):
        assert Experiment.model_validate_json(experiment.model_dump_json()) == experiment


def test_a_models_defaults_are_written_out_so_that_a_run_outlives_them():
    assert load_experiment().model_dump()["network"]["kernel"] == 5


def test_the_commands_offer_the_schemas_choices():
    assert set(learn_options.Protocol) == {*get_args(ProtocolName), "paper"}
    assert set(learn_options.Decoder) == set(get_args(Method))


def test_a_users_file_extends_the_catalog(tmp_path):
    (tmp_path / "mine.yaml").write_text("extends: amsvt-gru\nnetwork: {units: 7}\n", "utf-8-sig")
    mine = load_experiment(str(tmp_path / "mine.yaml"), protocol="paper", changes=["features.extras=[pitch]"])
    assert (mine.name, mine.network.cell, mine.network.units) == ("mine", "gru", 7)
    assert (mine.protocol.name, mine.features.extras) == ("random", ("pitch",))


def test_a_voice_is_not_disguised_when_it_is_the_target():
    assert load_experiment().training.perturb.frequency > 0
    assert load_experiment(target="gender").training.perturb.frequency == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": "amsvt-smal"}, "did you mean amsvt-small"),
        ({"protocol": "paper"}, "comes from no paper"),
        ({"changes": ["training.epoch=3"]}, "training.epoch: unknown key; did you mean epochs"),
        ({"changes": ["training.epochs=0"]}, "training.epochs: 0 is too small"),
        ({"changes": ["network.widht=64"]}, "network.widht: unknown key; did you mean width"),
        ({"changes": ["network.width=4"]}, "network.width: 4 is too small"),
        ({"changes": ["network.epochs=4"]}, "network.epochs: unknown key here; it belongs under training"),
        ({"changes": ["network.kind=residue"]}, "network.kind: 'residue' is not a choice; did you mean residual"),
        ({"model": "amsvt", "changes": ["network.heads=7"]}, "network: width must be a multiple of heads"),
        ({"model": "ctc", "changes": ["acoustic.encoder.layer=1"]}, "encoder.layer: unknown key; did you mean layers"),
        ({"model": "ctc", "changes": ["acoustic.kind=ctx"]}, "acoustic.kind: 'ctx' is not a choice; did you mean ctc"),
        ({"changes": ["epochs"]}, "KEY=VALUE"),
        ({"changes": ["training=[1"]}, "not valid YAML"),
        ({"model": "digits-hmm", "target": "gender"}, "needs target: label"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(AswatError, match=message):
        load_experiment(**options)


def test_a_file_cannot_extend_itself(tmp_path):
    (tmp_path / "loop.yaml").write_text("extends: loop.yaml")
    with pytest.raises(AswatError, match="extends itself"):
        load_experiment(str(tmp_path / "loop.yaml"))
