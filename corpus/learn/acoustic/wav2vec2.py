"""Fine-tuning wav2vec2, or one of its kind, with a new CTC output for the corpus's alphabet."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from pydantic import Field
from torch import Tensor, nn
from transformers import (
    AutoConfig,
    AutoFeatureExtractor,
    AutoModelForCTC,
    AutoProcessor,
    Wav2Vec2CTCTokenizer,
    Wav2Vec2Processor,
    set_seed,
)

from corpus.learn.acoustic import Decoder
from corpus.learn.acoustic.pretrained import PretrainedModel, PretrainedSettings, padded
from corpus.learn.decoding.ctc import ctc_decoder
from corpus.learn.decoding.words import Words
from corpus.learn.losses import ctc_scores
from corpus.learn.units import BLANK, SPACE
from schemas.experiment_results import RunRecord
from schemas.experiment_transcribers import Decoding


class Settings(PretrainedSettings):
    """For wav2vec2, HuBERT, WavLM, or any other model of waveforms to which transformers adds a CTC output."""

    layers: int | None = Field(None, ge=1)
    """Keep only the lowest layers, which cost less and are less bound to the model's first language."""
    output_rate: float = Field(1, gt=0)
    """How many times faster than the rest the new output learns. A short run needs it to be many."""


def token_logs(network: Any, extractor: Any, clips: list[np.ndarray]) -> Tensor:
    """From columns of samples to log probabilities as (clip, output, token)."""
    rate = extractor.sampling_rate
    length = max(rate // 2, *map(len, clips))  # the convolutions and the masks need some length
    inputs = extractor(padded(clips, length), sampling_rate=rate, return_tensors="pt")
    return network(**inputs.to(network.device)).logits.float().log_softmax(2)


class Model(PretrainedModel):
    def __init__(self, record: RunRecord, settings: Settings) -> None:
        super().__init__(record, settings)
        self.layers, self.output_rate = settings.layers, settings.output_rate

    def open(self, source: str, tuned: bool) -> None:
        if tuned:
            self.network, self.processor = (
                AutoModelForCTC.from_pretrained(source),
                AutoProcessor.from_pretrained(source),
            )
            return
        config = AutoConfig.from_pretrained(source, vocab_size=len(self.alphabet), pad_token_id=BLANK)
        config.num_hidden_layers = min(self.layers or config.num_hidden_layers, config.num_hidden_layers)
        self.network = AutoModelForCTC.from_pretrained(
            source, config=config, ignore_mismatched_sizes=True, dtype=torch.float32
        )
        self.network.lm_head.reset_parameters()  # another language's alphabet may happen to be as long
        self.network.freeze_feature_encoder()
        self.processor = Wav2Vec2Processor(AutoFeatureExtractor.from_pretrained(source), self._tokenizer())

    def faster_layers(self) -> dict[nn.Module, float]:
        return {self.network.lm_head: self.output_rate}

    def loss(self, clips: list[np.ndarray], texts: list[str]) -> tuple[Tensor, float]:
        set_seed(int(torch.randint(2**31, ())))  # its masks are drawn from numpy's global state
        logs = token_logs(self.network, self.processor.feature_extractor, clips)
        return ctc_scores(logs, list(map(self.alphabet.encode, texts)))

    @torch.no_grad()
    def hear(self, frames: np.ndarray) -> np.ndarray:
        return token_logs(self.network, self.processor.feature_extractor, [frames])[0].cpu().numpy()

    def decoder(self, words: Words, settings: Decoding) -> Decoder:
        return ctc_decoder(words, settings)

    def _tokenizer(self) -> Wav2Vec2CTCTokenizer:
        """Only for other programs that load the saved folder."""
        symbols = ["<pad>", "|", *self.alphabet.symbols[SPACE + 1 :]]
        with TemporaryDirectory() as scratch:
            path = Path(scratch, "vocab.json")
            path.write_text(json.dumps({symbol: token for token, symbol in enumerate(symbols)}))
            return Wav2Vec2CTCTokenizer(str(path), bos_token=None, eos_token=None, unk_token="<pad>")
