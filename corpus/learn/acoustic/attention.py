"""An encoder-decoder: a Transformer writes a token at a time, attending to the encoder of a CTC model."""

from typing import NamedTuple

import numpy as np
import torch
from pydantic import Field
from torch import Tensor, nn
from torch.nn import functional

from corpus.learn.acoustic import Decoder, ctc
from corpus.learn.acoustic.encoders import HEADS
from corpus.learn.decoding.stepwise import END, greedy_tokens, stepwise_search
from corpus.learn.decoding.words import Hypothesis, Words
from corpus.learn.losses import ctc_loss, next_token_scores, shifted
from corpus.learn.networks.transformer import sinusoids
from corpus.learn.units import Spelling
from schemas.experiment_results import RunRecord
from schemas.experiment_transcribers import Decoding


class Settings(ctc.Settings):
    """A Transformer decoder that attends to the encoder, trained together with a CTC output."""

    layers: int = Field(1, ge=1, le=48)
    ctc_weight: float = Field(0.5, gt=0, lt=1)
    """The share of CTC in the loss, and in the scores of the beam's finished sentences."""


class _Heard(NamedTuple):
    memory: Tensor
    ctc_logs: Tensor


class _Speller(nn.Module):
    def __init__(self, shape: Settings, width: int, tokens: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(tokens, width)
        layer = nn.TransformerDecoderLayer(
            width, HEADS, 2 * width, shape.encoder.dropout, "gelu", batch_first=True, norm_first=True
        )
        self.decoder = nn.TransformerDecoder(layer, shape.layers, nn.LayerNorm(width))
        self.output = nn.Linear(width, tokens)

    def forward(self, before: Tensor, memory: Tensor) -> Tensor:
        length = before.shape[1]
        inputs = self.embedding(before) + sinusoids(torch.arange(length, device=before.device), memory.shape[2])
        mask = nn.Transformer.generate_square_subsequent_mask(length, before.device)
        return self.output(self.decoder(inputs, memory, tgt_mask=mask, tgt_is_causal=True))


class Model(ctc.Model):
    def __init__(self, record: RunRecord, settings: Settings) -> None:
        super().__init__(record, settings)
        self.ctc_weight = settings.ctc_weight
        self.speller = _Speller(settings, self.encoder.channels, len(self.alphabet)).to(self.device)
        self.network.add_module("speller", self.speller)

    def loss(self, clips: list[np.ndarray], texts: list[str]) -> tuple[Tensor, float]:
        heard, wanted = self._heard(clips), list(map(self.alphabet.encode, texts))
        before, after = shifted([[END, *tokens, END] for tokens in wanted], self.device)
        loss, accuracy = next_token_scores(self.speller(before, heard.memory), after, self.training.label_smoothing)
        return loss.lerp(ctc_loss(heard.ctc_logs, wanted), self.ctc_weight), accuracy

    @torch.no_grad()
    def hear(self, frames: np.ndarray) -> _Heard:
        return self._heard([frames])

    def decoder(self, words: Words, settings: Decoding) -> Decoder:
        @torch.no_grad()
        def decode(heard: _Heard) -> list[Hypothesis]:
            def following(prefixes: list[Spelling]) -> np.ndarray:
                before = torch.tensor([(END, *prefix) for prefix in prefixes], device=self.device)
                logits = self.speller(before, heard.memory.expand(len(prefixes), -1, -1))
                return logits[:, -1].log_softmax(1).cpu().numpy()

            longest = heard.ctc_logs.shape[1]
            if settings.method == "greedy":
                return [words.read(greedy_tokens(following, longest))]
            found = stepwise_search(following, longest, words, settings)
            return [self._with_ctc(one, heard.ctc_logs) for one in found]

        return decode

    def _heard(self, clips: list[np.ndarray]) -> _Heard:
        """A step's position is the number of tokens that CTC expects before it, not its time.

        The decoder's nth token then lies near position n, and attention is learnt from minutes of speech, not days.
        """
        steps = self.encode(clips)
        logs = self.output(steps)
        chances = logs.detach().exp()[..., 1:]
        onsets = (chances * (1 - functional.pad(chances, (0, 0, 1, -1)))).sum(2)
        counts = onsets.cumsum(1).reshape(*steps.shape[:2], -1).mean(2)
        return _Heard(functional.layer_norm(steps, steps.shape[2:]) + sinusoids(counts, steps.shape[2]), logs)

    def _with_ctc(self, hypothesis: Hypothesis, logs: Tensor) -> Hypothesis:
        """Attention may skip a word or say it twice, which CTC won't."""
        tokens = torch.tensor(hypothesis.tokens, dtype=torch.long)
        lengths = torch.tensor(logs.shape[1]), torch.tensor(len(tokens))
        cost = functional.ctc_loss(logs[0].cpu(), tokens, *lengths, reduction="sum")
        return hypothesis._replace(sound=(1 - self.ctc_weight) * hypothesis.sound - self.ctc_weight * cost.item())
