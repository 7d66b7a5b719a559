"""Small recurrent and Transformer models of words, for rescoring."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from corpus.learn import loop
from corpus.learn.language.ngram import END, UNKNOWN_WORD
from corpus.learn.losses import next_token_scores, shifted
from corpus.learn.networks.transformer import encoder_layer, sinusoids
from corpus.learn.progress import Say
from schemas.experiment import Training
from schemas.experiment_transcribers import NeuralLanguage

Sentences = Sequence[Sequence[str]]
BATCH, HEADS, LONGEST_SENTENCE = 32, 4, 200


class _Recurrent(nn.LSTM):
    def __init__(self, shape: NeuralLanguage) -> None:
        super().__init__(shape.width, shape.width, shape.layers, batch_first=True)

    def forward(self, words: Tensor) -> Tensor:  # type: ignore[override]
        return super().forward(words)[0]


class _Transformer(nn.Module):
    def __init__(self, shape: NeuralLanguage) -> None:
        super().__init__()
        self.layers = nn.ModuleList(encoder_layer(shape.width, HEADS, shape.dropout) for _ in range(shape.layers))
        self.norm = nn.LayerNorm(shape.width)

    def forward(self, words: Tensor) -> Tensor:
        _, length, width = words.shape
        words = words + sinusoids(torch.arange(length, device=words.device), width)
        for layer in self.layers:
            words = layer(words, nn.Transformer.generate_square_subsequent_mask(length, words.device), is_causal=True)
        return self.norm(words)


class NeuralLanguageModel:
    def __init__(self, shape: NeuralLanguage, vocabulary: Sequence[str], seed: int) -> None:
        self.shape, self.seed, self.device = shape, seed, loop.best_device()
        self._numbers = {word: number for number, word in enumerate([END, UNKNOWN_WORD, *vocabulary])}
        torch.manual_seed(seed)
        self.network = nn.Sequential(
            nn.Embedding(len(self._numbers), shape.width),
            nn.Dropout(shape.dropout),
            {"recurrent": _Recurrent, "transformer": _Transformer}[shape.kind](shape),
            nn.Dropout(shape.dropout),
            nn.Linear(shape.width, len(self._numbers)),
        ).to(self.device)

    def fit(self, train: Sentences, validation: Sentences, folder: Path, say: Say) -> None:
        settings = Training(
            epochs=self.shape.epochs,
            min_steps=self.shape.min_steps,
            learning_rate=0.003,
            schedule="triangle",
            max_gradient_norm=1,
        )
        loop.fit(self.network, _NextWord(self, train, validation), settings, self.seed, folder, say)
        (folder / loop.RESUME).unlink()
        self.load(folder)

    def load(self, folder: Path) -> None:
        self.network.load_state_dict(load_file(folder / loop.BEST))

    def batch(self, sentences: Sentences) -> tuple[Tensor, Tensor]:
        unknown = self._numbers[UNKNOWN_WORD]
        return shifted(
            [[self._numbers.get(w, unknown) for w in (END, *words, END)] for words in sentences], self.device
        )

    @torch.no_grad()
    def word_logs(self, sentences: Sentences) -> list[list[float]]:
        self.network.eval()
        logs: list[list[float]] = []
        for start in range(0, len(sentences), BATCH):
            before, after = self.batch(sentences[start : start + BATCH])
            logs += (-functional.cross_entropy(self.network(before).transpose(1, 2), after, reduction="none")).tolist()
        return [row[: len(words) + 1] for row, words in zip(logs, sentences, strict=True)]


class _NextWord:
    def __init__(self, model: NeuralLanguageModel, train: Sentences, validation: Sentences) -> None:
        self._model, self._train, self._validation = model, train, validation
        self._counts = Counter(word for words in train for word in words)
        self.steps_per_epoch = -(-len(train) // BATCH)
        self.scaffolding = nn.ModuleList()

    def step(self, step: int) -> tuple[Tensor, Tensor]:
        rng = np.random.default_rng([self._model.seed, step])
        # Half of the words that occur once stand in for unknown ones, which are about as common.
        sentences = [
            [UNKNOWN_WORD if self._counts[w] == 1 and rng.random() < 0.5 else w for w in words[:LONGEST_SENTENCE]]
            for words in map(self._train.__getitem__, rng.integers(len(self._train), size=BATCH))
        ]
        before, after = self._model.batch(sentences)
        loss, accuracy = next_token_scores(self._model.network(before), after)
        return loss, loss.new_tensor(accuracy)

    def validate(self) -> tuple[float | None, None]:
        return (-np.concatenate(self._model.word_logs(self._validation)).mean() if self._validation else None), None
