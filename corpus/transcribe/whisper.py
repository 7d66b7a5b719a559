"""Whisper on CTranslate2: tokens in and out, and nothing of what makes a draft fit to keep."""

from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple

import ctranslate2
import numpy as np
import regex
from tokenizers import Tokenizer

from corpus.audio.samples import Samples
from corpus.pretrained.mel import RATE, at_level, mel_power
from corpus.transcribe.models import ready, uses_gpu
from schemas.errors import AswatError
from schemas.heard import Word

FULL_SECONDS = 30
_BEAMS = 5
_TOKENS_PER_SECOND, _SPARE_TOKENS = 12, 8  # quick Arabic takes about 8; past this bound Whisper is in a loop
_MOST_TOKENS = 224
_SMALL_WIDTH = 768
_LEVEL = 0.1
_MS_PER_STEP = 20
_SILENCE = np.zeros(RATE, np.float32)
# Dialect speakers switch to French and English. Any other script is Whisper losing its way.
_FOREIGN = regex.compile(r"[\p{L}--[\p{Arabic}\p{Latin}\p{Lm}]]", regex.V1)


class Decoded(NamedTuple):
    tokens: list[int]
    log_probability: float  # of a token, on average
    no_speech: float


class Whisper:
    def __init__(self, model: str, device: str) -> None:
        folder, on_gpu = ready(model), uses_gpu(device)
        ctranslate2.set_log_level(40)
        try:
            self._model = ctranslate2.models.Whisper(
                str(folder), "cuda" if on_gpu else "cpu", compute_type="auto" if on_gpu else "int8", intra_threads=1
            )
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        except Exception as error:  # tokenizers raises a bare Exception
            raise AswatError(f"transcribe.model: the model in {folder} can't be loaded: {error}") from error
        if not self._model.is_multilingual:
            raise AswatError(f"transcribe.model: {model} knows only English")
        self.on_gpu = on_gpu
        self.is_small = self.encode([_SILENCE], 2).shape[2] <= _SMALL_WIDTH
        self._unheard = lru_cache(4096)(lambda text: self._log_probabilities(self._silence, [text])[0])
        start = ("<|startoftranscript|>", "<|ar|>", "<|transcribe|>", "<|notimestamps|>")
        self._start = [self._tokenizer.token_to_id(token) for token in start]

    def encode(self, clips: Sequence[Samples], seconds: int) -> Any:
        """The encoder's work grows faster than its window, and it takes shorter ones than it was trained on."""
        spectra = np.stack([self._spectrum(clip, seconds) for clip in clips])
        return self._model.encode(ctranslate2.StorageView.from_array(np.ascontiguousarray(spectra)))

    def decode(self, encoded: Any, seconds: float, *, repeating: bool = True) -> list[Decoded]:
        """`seconds` bounds the length of the clips, and so of their texts."""
        results = self._model.generate(
            encoded,
            [self._start] * encoded.shape[0],
            beam_size=_BEAMS,
            max_length=2 * min(round(seconds * _TOKENS_PER_SECOND) + _SPARE_TOKENS, _MOST_TOKENS),  # it uses half
            no_repeat_ngram_size=0 if repeating else 2,
            suppress_tokens=self._suppressed,
            return_scores=True,
            return_no_speech_prob=True,
        )
        return [Decoded(result.sequences_ids[0], result.scores[0], result.no_speech_prob) for result in results]

    def text(self, tokens: Sequence[int]) -> str:
        return " ".join(self._tokenizer.decode(tokens).replace("\ufffd", "").split())

    def words(self, encoded: Any, texts: Sequence[list[int]], lengths: Sequence[int]) -> list[tuple[Word, ...]]:
        """Each word with its times, by where the decoder attends. `lengths` are the clips', in samples."""
        frames = [max(length * 100 // RATE, 20) for length in lengths]
        results = self._model.align(encoded, self._start[:-1], [tokens or [0] for tokens in texts], frames)
        return [self._timed(tokens, result.alignments) for tokens, result in zip(texts, results, strict=True)]

    def fits(self, encoded: Any, texts: Sequence[str]) -> list[float]:
        """How much likelier each clip makes its text than silence does, as a log. Rare words are thus not held
        against a text: a right one scores about 20, and a wrong one about -3."""
        found = self._log_probabilities(encoded, texts)
        return [round(value - self._unheard(text), 2) for text, value in zip(texts, found, strict=True)]

    def _log_probabilities(self, encoded: Any, texts: Sequence[str]) -> list[float]:
        tokens = [self._tokenizer.encode(f" {text}", add_special_tokens=False).ids[:_MOST_TOKENS] for text in texts]
        results = self._model.align(encoded, self._start[:-1], tokens, 20)
        return [float(np.log(np.maximum(result.text_token_probs, 1e-12)).sum()) for result in results]

    def _timed(self, tokens: list[int], path: list[tuple[int, int]]) -> tuple[Word, ...]:
        if not tokens:
            return ()
        indexes, steps = np.array(path).T
        onsets = steps[np.searchsorted(indexes, np.arange(len(tokens) + 1)).clip(max=len(steps) - 1)] * _MS_PER_STEP
        firsts = [i for i, token in enumerate(tokens) if not i or self._tokenizer.decode([token]).startswith(" ")]
        return tuple(
            Word(self.text(tokens[first:end]), int(onsets[first]), int(onsets[end]))
            for first, end in zip(firsts, [*firsts[1:], len(tokens)], strict=True)
        )

    def _spectrum(self, clip: Samples, seconds: int) -> Samples:
        padded = np.pad(at_level(clip, _LEVEL), (0, seconds * RATE - len(clip)))
        levels = np.log10(np.maximum(mel_power(padded, self._model.n_mels)[:-1], 1e-10))
        return (np.maximum(levels, levels.max() - 8).T + 4) / 4

    @cached_property
    def _silence(self) -> Any:
        return self.encode([_SILENCE], 2 if self.is_small else FULL_SECONDS)

    @cached_property
    def _suppressed(self) -> list[int]:
        pieces = self._tokenizer.decode_batch([[token] for token in range(self._start[0] or 0)])
        return [-1, *(token for token, piece in enumerate(pieces) if _FOREIGN.search(piece))]  # -1: the model's own


@cache
def load_whisper(model: str, device: str) -> Whisper:
    return Whisper(model, device)
