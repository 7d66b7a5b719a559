import numpy as np
import onnxruntime
import soundfile

from corpus.audio import silero


def test_the_chances_are_those_of_the_makers_onnx_model_however_the_frames_are_divided(data):
    paths = sorted((data / "speech-commands-digits").glob("*/*"))[::300]
    sound = np.concatenate([soundfile.read(path, dtype="float32")[0] for path in paths] + [np.zeros(9000, "f4")])
    frames = np.lib.stride_tricks.sliding_window_view(sound, 576)[::512].copy()
    session = onnxruntime.InferenceSession(silero.data_folder() / "silero_vad_16k_sequence.onnx")
    zeros = np.zeros((1, 1, 128), np.float32)
    expected = session.run(None, {"input": frames, "h": zeros, "c": zeros})[0]

    state = np.zeros((2, 128), np.float32)
    chances = np.concatenate([silero.speech_chances(part, state) for part in np.split(frames, [1, 50])])
    assert expected.min() < 0.1 and expected.max() > 0.9
    np.testing.assert_allclose(chances, expected, atol=1e-4)
