"""From a transcript to its normalised, vowelled and phonemic forms."""

from collections.abc import Sequence

from corpus.text.buckwalter import from_buckwalter
from corpus.text.diacritics import add_marks
from corpus.text.lexicon import Lexicon
from corpus.text.normalization import spoken_form
from corpus.text.phonemes import to_phonemes
from corpus.text.prepared import PreparedText
from corpus.text.sentences import Sentence, parse
from corpus.text.tables import user_table
from corpus.text.varieties import variety_of


def prepare(
    texts: Sequence[str], dialect: str | None, lexicon: Lexicon | None = None, buckwalter: bool = False
) -> list[PreparedText]:
    """Each result depends on its own text alone. A dialect of None is speech of unknown variety."""
    done = {text: _prepare(from_buckwalter(text) if buckwalter else text, dialect, lexicon) for text in set(texts)}
    return [done[text] for text in texts]


def diacritize(text: str, dialect: str | None = "msa", lexicon: Lexicon | None = None) -> str:
    """The normalised text with its vowels."""
    return str(vowelled_sentence(text, dialect, lexicon))


def phonemize(text: str, dialect: str | None = "msa", lexicon: Lexicon | None = None, *, pausal: bool = True) -> str:
    """IPA, with a space between words. Without `pausal`, endings are said before a pause too."""
    return _phonemes(vowelled_sentence(text, dialect, lexicon), dialect, lexicon, pausal)


def vowelled_sentence(text: str, dialect: str | None, lexicon: Lexicon | None) -> Sentence:
    variety = variety_of(dialect)
    sentence = parse(spoken_form(text, variety))
    add_marks(sentence, variety, user_table(lexicon, variety))
    return sentence


def _phonemes(sentence: Sentence, dialect: str | None, lexicon: Lexicon | None, pausal: bool = True) -> str:
    variety = variety_of(dialect)
    return to_phonemes(sentence, variety, user_table(lexicon, variety), pausal)


def _prepare(text: str, dialect: str | None, lexicon: Lexicon | None) -> PreparedText:
    sentence = vowelled_sentence(text, dialect, lexicon)
    return PreparedText(
        normalized=sentence.unmarked or None,
        diacritized=str(sentence) or None,
        phonemes=_phonemes(sentence, dialect, lexicon) or None,
        diacritics_source=sentence.source,
        confidence=sentence.confidence,
        numbers_expanded=any(word.spelled for word in sentence.words),
    )
