"""These download whisper-tiny and wav2vec2-base-960h."""

import pytest
from safetensors.numpy import load_file

from corpus import learn
from schemas.errors import AswatError

FEW_STEPS = "training={epochs: 1, min_steps: 0, batch_size: 2, checks: 2, max_clip_seconds: 2.2}"


def test_whisper_learns_the_words_and_is_kept_as_a_transformers_folder(strings, tmp_path):
    changes = [FEW_STEPS, "training={min_steps: 14, checks: 1}"]
    run = learn.train(strings, learn.load_experiment("whisper-tiny", changes=changes), run=tmp_path)
    assert learn.evaluate(run, split="validation").wer < 0.3  # it starts at over 0.9
    beam = ["decoding={method: beam, beam: 2, language_weight: 0.5, word_bonus: 0}"]
    assert learn.evaluate(run, split="validation", changes=beam).wer < 0.3
    assert [path.relative_to(run).as_posix() for path in run.rglob("*.safetensors")] == [
        "fold-1/model/model.safetensors"
    ]


def test_wav2vec2_gets_a_new_alphabet_that_other_programs_read_alike(strings, tmp_path):
    model = "acoustic={model: facebook/wav2vec2-base-960h, layers: 1, output_rate: 100}"
    changes = [FEW_STEPS, model, "decoding.method=greedy"]
    run = learn.train(strings, learn.load_experiment("wav2vec2", changes=changes), run=tmp_path / "run")
    ours = learn.evaluate(run, split="validation")
    first, last = ours.histories[0].checks
    assert last.validation_loss < first.validation_loss
    output = load_file(run / "fold-1/model/model.safetensors")["lm_head.weight"]
    assert abs(output).max() > 0.045  # it starts within 0.036, and the plain rate would move it by 0.001
    as_it_is = learn.score(run, model=str(run / "fold-1/model"), split="validation", to=tmp_path / "scored")
    assert as_it_is.cer == pytest.approx(ours.cer, abs=0.1)
    assert as_it_is.test_set == ours.test_set


def test_a_model_of_another_kind_is_refused(strings, tmp_path):
    experiment = learn.load_experiment("whisper", changes=["acoustic.model=facebook/wav2vec2-base-960h"])
    with pytest.raises(AswatError, match="not a Whisper"):
        learn.train(strings, experiment, run=tmp_path / "run")
    with pytest.raises(AswatError, match="can't be loaded"):
        learn.score(strings, model=str(tmp_path), to=tmp_path / "scored")
