"""The words that a transcriber knows, and how each is spelled in its units."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import numpy as np

from corpus import text
from corpus.files import write_whole
from corpus.learn.clips import Clips
from corpus.learn.language.kneser_ney import estimate
from corpus.learn.language.ngram import UNKNOWN_WORD, Ngram
from corpus.learn.units import Alphabet, Spelling, sentences, spellings

SPELLING_ORDER = 3
Entry = tuple[str, str]  # a word, and one way to spell it


class Lexicon:
    def __init__(self, entries: Iterable[Entry], alphabet: Alphabet) -> None:
        """Without the words that have a symbol which the acoustic model never learnt."""
        self.alphabet = alphabet
        self.words: dict[Spelling, list[str]] = {}  # several, where they sound alike
        for word, spelled in entries:
            if spelling := alphabet.spell(spelled):
                self.words.setdefault(spelling, []).append(word)

    @cached_property
    def vocabulary(self) -> set[str]:
        return {word for words in self.words.values() for word in words}

    @cached_property
    def spelling_model(self) -> Ngram:
        """How the language's words are spelled, for judging one that is not in the lexicon."""
        symbols = self.alphabet.symbols
        return estimate(([symbols[token] for token in word] for word in self.words), SPELLING_ORDER, symbols[2:])

    def best_ahead(self, model: Ngram) -> dict[Spelling, float]:
        """For every start of a word, the log probability of the commonest word that starts so."""
        best: dict[Spelling, float] = {}
        for spelling, words in self.words.items():
            log = max(model.step((), word)[0] for word in words)
            for length in range(1, len(spelling) + 1):
                best[spelling[:length]] = max(log, best.get(spelling[:length], log))
        return best


def entries_for(
    vocabulary: Iterable[str], clips: Clips, rows: np.ndarray, units: str, dialect: str | None
) -> list[Entry]:
    """In phonemes, a word is said as it was in the training clips; or, if it is in none, as the rules have it."""
    words = sorted(set(vocabulary) - {UNKNOWN_WORD})
    if units != "phonemes":
        return [(word, word) for word in words]
    said: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence, ipa in zip(sentences(clips, rows, units), spellings(clips, rows, units), strict=True):
        if len(sentence.split()) == len(ipa.split()):
            for word, phones in zip(sentence.split(), ipa.split(), strict=True):
                said[word][phones] += 1
    for word in set(words) - said.keys():
        said[word].update(text.phonemize(word, dialect, pausal=end).replace(" ", "") for end in (True, False))
    return [(word, phones) for word in words for phones, _ in said[word].most_common() if phones and "⟨" not in phones]


def write_entries(entries: Iterable[Entry], path: Path) -> None:
    write_whole(path, "".join(f"{word}\t{spelled}\n" for word, spelled in entries).encode())


def read_entries(path: Path) -> list[Entry]:
    rows = (line.split("\t") for line in path.read_text("utf-8").split("\n") if line)
    return [(word, spelled) for word, spelled in rows]
