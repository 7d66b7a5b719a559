"""A Whisper or a CTC model from a hub or a folder, used as it is."""

from collections.abc import Callable
from pathlib import Path

import soxr
import torch
from transformers import AutoConfig, AutoModelForCTC, AutoProcessor

from corpus.audio.samples import Samples
from corpus.learn import loop
from corpus.learn.acoustic.pretrained import loading
from corpus.learn.acoustic.wav2vec2 import token_logs
from corpus.pretrained.mel import RATE
from schemas.listening import Transcribe

Transcribing = Callable[[Samples, int], str]  # from samples and their rate


def hub_transcriber(model: str) -> Transcribing:
    with loading(model):
        if AutoConfig.from_pretrained(model).model_type != "whisper":
            return _ctc(model)
    return _whisper(model)


def _whisper(model: str) -> Transcribing:
    """The recogniser that drafts a build's transcripts, with its beam and its guards against loops."""
    from corpus.transcribe.models import locate
    from corpus.transcribe.recognise import recognise
    from corpus.transcribe.whisper import load_whisper

    settings = Transcribe(model=locate(model, Path()))
    load_whisper(settings.model, settings.device)
    return lambda samples, rate: recognise([soxr.resample(samples, rate, RATE)], settings)[0].text


def _ctc(model: str) -> Transcribing:
    network = AutoModelForCTC.from_pretrained(model, dtype=torch.float32).to(loop.best_device()).eval()
    processor = AutoProcessor.from_pretrained(model)

    @torch.no_grad()
    def transcribe(samples: Samples, rate: int) -> str:
        samples = soxr.resample(samples, rate, processor.feature_extractor.sampling_rate)
        logs = token_logs(network, processor.feature_extractor, [samples[:, None]])
        return processor.tokenizer.decode(logs[0].argmax(1).tolist())

    return transcribe
