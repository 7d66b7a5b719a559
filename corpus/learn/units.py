"""What a transcriber spells in: letters, vowelled letters or phonemes."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby

import numpy as np

from corpus.learn.clips import UNKNOWN, Clips, Examples
from corpus.learn.progress import Say
from corpus.text.phonemes import split_phones
from corpus.text.profiles import fold
from schemas.errors import AswatError

VALIDATION_CLIPS = 256  # for each check, and for tuning a decoder
BLANK, SPACE = 0, 1  # the first two tokens of every alphabet
Spelling = tuple[int, ...]


def written(text: str, units: str) -> str:
    """Text as a transcriber writes it, and its language model reads it. One of phonemes writes plain words."""
    return fold(text, "vowelled" if units == "vowelled" else "plain")


def sentences(clips: Clips, rows: np.ndarray, units: str) -> list[str]:
    """Each clip's words, as `written`."""
    column = "text_diacritized" if units == "vowelled" else "text_normalized"
    texts = clips.column(column).take(rows).to_pylist()
    folded = {text: written(text or "", units) for text in set(texts)}
    return [folded[text] for text in texts]


def spellings(clips: Clips, rows: np.ndarray, units: str) -> list[str]:
    """What the acoustic model should hear in each clip; empty where a foreign word has no phonemes."""
    if units != "phonemes":
        return sentences(clips, rows, units)
    return [ipa if ipa and "⟨" not in ipa else "" for ipa in clips.column("phonemes").take(rows).to_pylist()]


def learnable(
    train: Examples, validation: Examples, units: str, fits: Callable[[float, str], bool], say: Say
) -> tuple[Examples, Examples, dict[int, str]]:
    """The clips whose seconds and spelling fit a model, with only a sample for validation; and their spellings."""
    clips, validation = train.clips, validation.sample(VALIDATION_CLIPS)
    rows = np.concatenate([train.rows, validation.rows])
    spelled = zip(rows.tolist(), spellings(clips, rows, units), strict=True)
    texts = {row: text for row, text in spelled if text and fits(clips.seconds[row], text)}
    kept, checked = (part.only(part.rows[np.isin(part.rows, list(texts))]) for part in (train, validation))
    why = "too long for this model, or with words that it can't spell"
    if not len(kept):
        raise AswatError(f"every training clip is {why}")
    if len(kept) < len(train):
        say(f"Leaving out {len(train) - len(kept):,} clips that are {why}")
    return kept, checked, texts


def sentence_codes(clips: Clips) -> np.ndarray:
    """A number for each clip that is the same for the same words, and UNKNOWN if it has none."""
    texts = sentences(clips, np.arange(len(clips.original)), "letters")
    numbers = {text: number for number, text in enumerate(sorted(set(texts) - {""}))}
    return np.array([numbers.get(text, UNKNOWN) for text in texts])


def symbols_of(word: str, units: str) -> list[str]:
    return split_phones(word) if units == "phonemes" else list(word)


class Alphabet:
    def __init__(self, symbols: Sequence[str], units: str) -> None:
        self.symbols, self.units = list(symbols), units
        self._tokens = {symbol: token for token, symbol in enumerate(symbols)}

    @classmethod
    def of(cls, texts: Iterable[str], units: str) -> "Alphabet":
        words = {word for text in texts for word in text.split()}
        return cls(["", " ", *sorted({symbol for word in words for symbol in symbols_of(word, units)})], units)

    def __len__(self) -> int:
        return len(self.symbols)

    def spell(self, word: str) -> Spelling | None:
        """None if a symbol of the word never occurred in training."""
        symbols = symbols_of(word, self.units)
        return tuple(map(self._tokens.__getitem__, symbols)) if self._tokens.keys() >= set(symbols) else None

    def encode(self, text: str) -> list[int]:
        """With a space between words, and without the symbols that never occurred in training."""
        symbols = [symbol for word in text.split() for symbol in (" ", *symbols_of(word, self.units))]
        return [self._tokens[symbol] for symbol in symbols[1:] if symbol in self._tokens]

    def read(self, tokens: Iterable[int]) -> str:
        return "".join(self.symbols[token] for token in tokens)


def collapsed(path: Iterable[int]) -> list[int]:
    """The tokens that a CTC path stands for: repeats merged, then blanks dropped."""
    return [token for token, _ in groupby(path) if token != BLANK]


def words_of(tokens: Iterable[int]) -> list[Spelling]:
    return [tuple(word) for is_space, word in groupby(tokens, lambda token: token == SPACE) if not is_space]
