"""Fine-tuning Whisper."""

import math
from dataclasses import dataclass, field
from heapq import nlargest
from itertools import product
from typing import Literal

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from transformers import (
    AutoConfig,
    GenerationConfig,
    GenerationMixin,
    WhisperForConditionalGeneration,
    WhisperProcessor,
)
from transformers.modeling_outputs import BaseModelOutput

from corpus.learn.acoustic import Decoder
from corpus.learn.acoustic.pretrained import PretrainedModel, PretrainedSettings, padded
from corpus.learn.decoding.words import Hypothesis, Words
from corpus.learn.losses import PADDING, next_token_scores, shifted
from corpus.learn.perturb import by_the_second, masked
from corpus.learn.units import written
from corpus.transcribe.inventions import without_loops
from schemas.errors import AswatError
from schemas.experiment_results import RunRecord
from schemas.experiment_transcribers import Decoding

WINDOW_SECONDS = 30
SILENCE_SECONDS = 1  # after the speech, from which Whisper knows that it is over
TOKENS_PER_SECOND = {"letters": 12, "vowelled": 30}  # past these, it is in a loop
PROMPT = ("<|startoftranscript|>", "<|ar|>", "<|transcribe|>", "<|notimestamps|>")


class Settings(PretrainedSettings):
    window: Literal["fitted", "full"] = "fitted"
    """full pads every clip to 30 s, as other programs will; fitted is several times faster."""


@dataclass
class _Window:
    encoded: Tensor
    seconds: float
    sentences: list[tuple[str, float]] = field(default_factory=list)  # no weight changes them, and tuning tries many


class Model(PretrainedModel):
    def __init__(self, record: RunRecord, settings: Settings) -> None:
        super().__init__(record, settings)
        self.fitted = settings.window == "fitted"

    def open(self, source: str, tuned: bool) -> None:
        if (kind := AutoConfig.from_pretrained(source).model_type) != "whisper":
            raise AswatError(f"{source} is a {kind} model, not a Whisper; try --model wav2vec2")
        self.processor = WhisperProcessor.from_pretrained(source)
        self.network = WhisperForConditionalGeneration.from_pretrained(source, dtype=torch.float32)
        if not getattr(self.network.generation_config, "is_multilingual", True):
            raise AswatError(f"{source} knows only English")
        # The token embeddings are half of a small Whisper, and a few hours of speech touch few of them.
        self.network.get_input_embeddings().requires_grad_(False)
        self.network.model.encoder.embed_positions.requires_grad_(False)
        self.prompt = self.processor.tokenizer.convert_tokens_to_ids(list(PROMPT))
        self.room = self.network.config.max_target_positions - len(PROMPT)

    def can_learn(self, seconds: float, text: str) -> bool:
        return super().can_learn(seconds, text) and seconds <= WINDOW_SECONDS and len(self._tokens(text)) <= self.room

    def loss(self, clips: list[np.ndarray], texts: list[str]) -> tuple[Tensor, float]:
        before, after = shifted([self.prompt + self._tokens(text) for text in texts], self.device)
        after[:, : len(PROMPT) - 1] = PADDING
        states = self.network.model.decoder(before, encoder_hidden_states=self._encode(clips), use_cache=False)[0]
        asked = after != PADDING
        return next_token_scores(self.network.proj_out(states[asked]), after[asked], self.training.label_smoothing)

    @torch.no_grad()
    def hear(self, frames: np.ndarray) -> list[_Window]:
        pieces = np.array_split(frames, math.ceil(len(frames) / self.rate / WINDOW_SECONDS))
        return [_Window(self._encode([piece]), len(piece) / self.rate) for piece in pieces]

    def decoder(self, words: Words, settings: Decoding) -> Decoder:
        beam = settings.beam if settings.method == "beam" else 1

        def decode(windows: list[_Window]) -> list[Hypothesis]:
            found: list[tuple[str, float]] = [("", 0.0)]
            for window in windows:
                if len(window.sentences) != beam:
                    window.sentences = self._write(window, beam)
                pairs = product(found, window.sentences)
                found = nlargest(beam, ((f"{a} {b}", x + y) for (a, x), (b, y) in pairs), lambda pair: pair[1])
            return [words.judged(tuple(text.split()), sound) for text, sound in found]

        return decode

    def _tokens(self, text: str) -> list[int]:
        tokenizer = self.processor.tokenizer
        return [*tokenizer.encode(f" {text}", add_special_tokens=False), tokenizer.eos_token_id]

    def _encode(self, clips: list[np.ndarray]) -> Tensor:
        """The encoder's own forward pass, but for its demand of 30 s."""
        seconds = math.ceil(max(map(len, clips)) / self.rate) + SILENCE_SECONDS if self.fitted else WINDOW_SECONDS
        length = min(seconds, WINDOW_SECONDS) * self.rate
        with torch.autocast("cpu", enabled=False):  # the extractor uses torch too
            inputs = self.processor.feature_extractor(padded(clips, length), max_length=length, sampling_rate=self.rate)
        batch = torch.from_numpy(np.stack(inputs.input_features)).to(self.device)
        if self.network.training:
            batch = by_the_second(batch, lambda pieces: masked(pieces, self.training.perturb))
        encoder = self.network.model.encoder
        steps = functional.gelu(encoder.conv2(functional.gelu(encoder.conv1(batch)))).transpose(1, 2)
        steps = steps + encoder.embed_positions.weight[: steps.shape[1]]
        for layer in encoder.layers:
            steps = layer(steps, None)
        return encoder.layer_norm(steps)

    @torch.no_grad()
    def _write(self, window: _Window, beam: int) -> list[tuple[str, float]]:
        """Sentences, and their log probabilities."""
        units, end = self.alphabet.units, self.processor.tokenizer.eos_token_id
        search = {"num_beams": beam, "num_return_sequences": beam, "length_penalty": 0.0} if beam > 1 else {}
        config = GenerationConfig(
            max_new_tokens=min(math.ceil((window.seconds + 1) * TOKENS_PER_SECOND[units]), self.room),
            eos_token_id=end,
            pad_token_id=end,
            output_scores=beam > 1,
            return_dict_in_generate=True,
            **search,
        )
        # Not Whisper's own generate, which is made for long files and returns one sentence.
        found = GenerationMixin.generate(
            self.network,
            generation_config=config,
            encoder_outputs=BaseModelOutput(window.encoded),
            decoder_input_ids=torch.tensor([self.prompt], device=self.device),
        )
        texts = self.processor.tokenizer.batch_decode(found.sequences, skip_special_tokens=True)
        scores = found.sequences_scores.tolist() if beam > 1 else [0.0]
        return [(without_loops(written(text, units)), score) for text, score in zip(texts, scores, strict=True)]
