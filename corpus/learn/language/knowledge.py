"""All that a transcriber knows of the language, as a folder: an n-gram model, a lexicon, and perhaps a network."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors import SafetensorError

from corpus.learn.clips import UNKNOWN, Clips
from corpus.learn.language import sources
from corpus.learn.language.arpa import read_arpa, write_arpa
from corpus.learn.language.kneser_ney import estimate
from corpus.learn.language.lexicon import Lexicon, entries_for, read_entries, write_entries
from corpus.learn.language.ngram import UNKNOWN_WORD, LanguageModel, Ngram, perplexity
from corpus.learn.progress import Say
from corpus.learn.units import VALIDATION_CLIPS, Alphabet, sentences
from schemas.errors import AswatError
from schemas.experiment_transcribers import Language
from schemas.transcription import LanguageScore

NGRAM, SENTENCES = "ngram.arpa", "sentences.npy"
LEXICON = "lexicon.tsv"  # written last, so it marks the folder as whole


@dataclass(frozen=True)
class Material:
    clips: Clips
    train: np.ndarray
    validation: list[str]
    held_out: list[str]  # every validation and test sentence


@dataclass(frozen=True)
class Knowledge:
    ngram: Ngram
    lexicon: Lexicon
    neural: LanguageModel | None
    sentence_digests: np.ndarray  # of those that it learnt from

    def score(self, references: Sequence[str]) -> LanguageScore:
        texts = [reference.split() for reference in references]
        words = [word for text in texts for word in text]
        return LanguageScore(
            order=self.ngram.order,
            vocabulary=len(self.lexicon.vocabulary),
            perplexity=perplexity(self.ngram, texts, self.ngram.vocabulary),
            neural_perplexity=perplexity(self.neural, texts, self.ngram.vocabulary) if self.neural else None,
            oov_rate=sum(word not in self.lexicon.vocabulary for word in words) / max(1, len(words)),
            seen_sentences=np.isin(list(map(sources.sentence_digest, references)), self.sentence_digests).mean(),
        )


def is_built(folder: Path) -> bool:
    return (folder / LEXICON).exists()


def build(folder: Path, settings: Language, material: Material, alphabet: Alphabet, seed: int, say: Say) -> None:
    clips, units = material.clips, alphabet.units
    rows = material.train[~clips.is_copy[material.train]]
    dialect = _commonest_dialect(clips, rows)
    extra = [sentence for path in settings.text for sentence in sources.read_sentences(path, units, dialect)]
    kept = extra if settings.keep_held_out else list(sources.without(material.held_out, extra))
    if len(kept) < len(extra):
        say(f"Leaving out {len(extra) - len(kept):,} lines of text that hold a validation or test sentence")
    lines = (sentences(clips, rows, units) if settings.transcripts else []) + kept
    if not lines and (settings.neural or not settings.arpa):
        raise AswatError("every line of language.text is a validation or test sentence; give other text")
    texts, listed = [line.split() for line in lines], set()
    if settings.vocabulary:
        listed = {word for line in sources.read_sentences(settings.vocabulary, units, dialect) for word in line.split()}
        texts = [[word if word in listed else UNKNOWN_WORD for word in text] for text in texts]
    ngram = read_arpa(settings.arpa) if settings.arpa else estimate(texts, settings.order, listed)
    entries = entries_for(listed or ngram.vocabulary, clips, rows, units, dialect)
    if not Lexicon(entries, alphabet).words:
        raise AswatError("no word of the language model can be spelled in the alphabet of the training clips")
    write_arpa(ngram, folder / NGRAM)
    np.save(folder / SENTENCES, np.unique(np.fromiter(map(sources.sentence_digest, lines), np.int64)))
    if settings.neural:
        from corpus.learn.language.neural import NeuralLanguageModel

        say(f"Training a {settings.neural.kind} language model on {len(texts):,} sentences")
        validation = [sentence.split() for sentence in material.validation[: 4 * VALIDATION_CLIPS]]
        NeuralLanguageModel(settings.neural, ngram.vocabulary, seed).fit(texts, validation, folder, say)
    write_entries(entries, folder / LEXICON)


def load(folder: Path, settings: Language, alphabet: Alphabet) -> Knowledge:
    ngram, neural = read_arpa(folder / NGRAM), None
    try:
        if settings.neural:
            from corpus.learn.language.neural import NeuralLanguageModel

            neural = NeuralLanguageModel(settings.neural, ngram.vocabulary, 0)
            neural.load(folder)
        lexicon = Lexicon(read_entries(folder / LEXICON), alphabet)
        return Knowledge(ngram, lexicon, neural, np.load(folder / SENTENCES, allow_pickle=False))
    except (SafetensorError, ValueError) as error:
        raise AswatError(f"{folder} is damaged; delete it, and it will be made again: {error}") from error


def _commonest_dialect(clips: Clips, rows: np.ndarray) -> str | None:
    names, codes = clips.coded("dialect")
    known = codes[rows][codes[rows] != UNKNOWN]
    return names[np.bincount(known).argmax()] if len(known) else None
