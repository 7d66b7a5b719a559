import numpy as np
import onnx
import onnx.parser
import pytest

from corpus.pretrained.mel import mel_power
from corpus.voices import ge2e
from corpus.voices.encoders import embed
from schemas.errors import AswatError
from tests.hub import Hub
from tests.support import hiss, tone
from tests.talks import turn


def onnx_file(folder, graph):
    onnx.save(onnx.parser.parse_model(f'<ir_version: 8, opset_import: ["" : 13]> {graph}'), folder / "encoder.onnx")
    return str(folder / "encoder.onnx")


def test_ge2e_gives_what_torch_does(data):
    import torch

    weights = torch.load(ge2e.weights_file(), "cpu", weights_only=True)["model_state"]
    lstm = torch.nn.LSTM(40, 256, 3)
    lstm.load_state_dict({name[5:]: value for name, value in weights.items() if name.startswith("lstm.")})
    clips = [turn(1, 1).samples[:24000], turn(2, 1).samples[:9000]]
    for clip, found in zip(clips, ge2e.Ge2e()(clips), strict=True):
        last = lstm(torch.from_numpy(mel_power(clip, 40)))[0][-1]
        expected = torch.relu(weights["linear.weight"] @ last + weights["linear.bias"])
        np.testing.assert_allclose(found, (expected / expected.norm()).detach(), atol=1e-4)


def test_a_voice_is_most_like_itself_at_any_level(data):
    speakers = (1, 5, 9, 13)
    first, second = embed([turn(s, 1).samples for s in speakers]), embed([turn(s, 2).samples / 10 for s in speakers])
    assert (first @ second.T).argmax(axis=1).tolist() == [0, 1, 2, 3]
    np.testing.assert_allclose(np.linalg.norm(first, axis=1), 1, atol=1e-5)


def test_silence_and_a_scrap_give_finite_vectors(data):
    assert np.isfinite(embed([np.zeros(16000, np.float32), hiss(0.001)])).all()


def test_an_onnx_model_may_take_samples(tmp_path):
    graph = """extremes (float[1, n] sound) => (float[1, 2] vector) {
        high = ReduceMax<axes=[1]>(sound)  low = ReduceMin<axes=[1]>(sound)  vector = Concat<axis=1>(high, low) }"""
    np.testing.assert_allclose(embed([tone(200)], onnx_file(tmp_path, graph)), [[0.707, -0.707]], atol=0.001)


def test_an_onnx_model_may_take_a_filter_bank(tmp_path):
    graph = "peaks (float[1, n, 64] bank) => (float[1, 64] vector) { vector = ReduceMax<axes=[1], keepdims=0>(bank) }"
    beeps = [hiss(2, 0.001) + np.pad(tone(hz, 0.5) * np.hanning(8000), 12000).astype(np.float32) for hz in (300, 4000)]
    low, high = embed(beeps, onnx_file(tmp_path, graph)).argmax(axis=1)
    assert low < 16 < 40 < high


def test_a_model_that_is_no_speaker_encoder_is_refused(tmp_path):
    with pytest.raises(AswatError, match="its output grows with the clip"):
        embed([tone(200)], onnx_file(tmp_path, "echo (float[1, n] sound) => (float[1, n] same) { same = Abs(sound) }"))
    (tmp_path / "page.onnx").write_text("<html>")
    with pytest.raises(AswatError, match="must be an ONNX model"):
        embed([tone(200)], str(tmp_path / "page.onnx"))


def test_without_the_weights_or_a_network_there_is_advice(tmp_path, monkeypatch):
    with Hub() as hub:
        monkeypatch.setattr(ge2e, "find_spec", lambda name: None)
        monkeypatch.setattr(ge2e, "model_cache", lambda: tmp_path)
        monkeypatch.setattr(ge2e, "WEIGHTS_URL", f"{hub.url}/pretrained.pt")
        with pytest.raises(AswatError, match="could not be downloaded"):
            ge2e.weights_file()
