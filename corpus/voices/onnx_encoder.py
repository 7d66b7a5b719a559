"""A user's speaker encoder in ONNX. It takes 16 kHz samples, or Kaldi's filter bank as WeSpeaker's do."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime

from corpus.audio.samples import Samples
from corpus.pretrained.files import require
from corpus.pretrained.mel import RATE
from schemas.errors import AswatError

_USUAL_BANDS = 80


class OnnxEncoder:
    def __init__(self, path: str) -> None:
        if not Path(path).is_file():
            raise AswatError(f"voices.model: there is no file at {path}; give an ONNX speaker encoder, or ge2e")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        providers = [name for name in onnxruntime.get_available_providers() if name.startswith(("CUDA", "CPU"))]
        try:
            self._session = onnxruntime.InferenceSession(path, options, providers=providers)
            (self._input,) = self._session.get_inputs()
            short, long = (self._embed(np.ones(seconds * RATE, np.float32)) for seconds in (1, 2))
            if short.shape != long.shape:
                raise ValueError("its output grows with the clip")
        except AswatError:
            raise
        except Exception as error:  # onnxruntime's errors have no other common base
            raise AswatError(
                f"voices.model: {path} must be an ONNX model with one input, (batch, samples) or (batch, frames,"
                f" bands), that gives one vector for a clip of any length: {str(error).splitlines()[0]}"
            ) from error

    def __call__(self, clips: Sequence[Samples]) -> Samples:
        return np.stack([self._embed(clip) for clip in clips])

    def _embed(self, clip: Samples) -> Samples:
        if len(self._input.shape) == 3:
            bands = self._input.shape[2]
            clip = _filter_bank(clip, bands if isinstance(bands, int) else _USUAL_BANDS)
        return self._session.run(None, {self._input.name: clip[None]})[-1].ravel().astype(np.float32)


def _filter_bank(clip: Samples, bands: int) -> Samples:
    require("a speaker encoder that takes a filter bank", "kaldi_native_fbank")
    import kaldi_native_fbank

    options = kaldi_native_fbank.FbankOptions()
    options.frame_opts.dither, options.frame_opts.window_type, options.mel_opts.num_bins = 0, "hamming", bands
    bank = kaldi_native_fbank.OnlineFbank(options)
    bank.accept_waveform(RATE, (clip * 32768).tolist())
    frames = np.array([bank.get_frame(index) for index in range(bank.num_frames_ready)], np.float32)
    return frames - frames.mean(axis=0)
