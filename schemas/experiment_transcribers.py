"""The three parts of a transcriber: its acoustic model, its language model and lexicon, and its decoder."""

from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from schemas.base import Section
from schemas.experiment_models import Choice, Dropout
from schemas.sources import Text, Texts

UNITS = ("letters", "vowelled", "phonemes")
Method = Literal["greedy", "viterbi", "wfst", "beam", "hybrid"]
Width = Annotated[int, Field(ge=8, le=4096, multiple_of=8)]


class Abilities(NamedTuple):
    """What is known of a kind of acoustic model without loading its libraries."""

    decoders: tuple[Method, ...]  # the default first
    units: tuple[str, ...] = UNITS
    pretrained: bool = False


CTC_DECODERS: tuple[Method, ...] = ("hybrid", "beam", "wfst", "viterbi", "greedy")
ACOUSTIC_KINDS = {
    "ctc": Abilities(CTC_DECODERS),
    "attention": Abilities(("hybrid", "beam", "greedy")),
    "hmm": Abilities(("wfst", "viterbi")),
    "whisper": Abilities(("greedy", "beam"), units=("letters", "vowelled"), pretrained=True),
    "wav2vec2": Abilities(CTC_DECODERS, pretrained=True),
}


class Acoustic(Choice):
    kind: Literal[*ACOUSTIC_KINDS]  # type: ignore[valid-type]
    """A file in corpus/learn/acoustic/."""

    @property
    def abilities(self) -> Abilities:
        return ACOUSTIC_KINDS[self.kind]


class NeuralLanguage(Section):
    kind: Literal["recurrent", "transformer"]
    width: Width = 128
    layers: int = Field(1, ge=1, le=48)
    dropout: Dropout = 0.2
    epochs: int = Field(8, ge=1)
    min_steps: int = Field(300, ge=0)


class Language(Section):
    order: int = Field(3, ge=1, le=6)
    """Of the n-gram model."""
    transcripts: bool = True
    """Learn from the transcripts of the training clips."""
    text: Texts = ()
    """Files of further text, a sentence a line."""
    keep_held_out: bool = False
    """Keep the lines of those files that are also validation or test transcripts."""
    vocabulary: Text | None = None
    """A file of words, which are then the whole lexicon. By default it is every word of the text."""
    arpa: Text | None = None
    """An ARPA file, plain or gzipped, to use instead of estimating an n-gram model."""
    neural: NeuralLanguage | None = None
    """A network that rescores the beam's best sentences."""

    @property
    def files(self) -> list[str]:
        return [*self.text, *filter(None, (self.vocabulary, self.arpa))]

    @model_validator(mode="after")
    def _something_to_learn_from(self) -> Self:
        if not (self.transcripts or self.text or (self.arpa and not self.neural)):
            raise ValueError("without the transcripts, a language model needs some text")
        return self


class Decoding(Section):
    """A weight that is left out is tuned on the validation clips."""

    method: Method | None = None
    """By default, the first of the acoustic model's decoders."""
    beam: int = Field(64, ge=1, le=100_000)
    """How many sentences the beam keeps. The WFST keeps 64 states for each."""
    margin: float = Field(15, gt=0)
    """A path whose log score is this far behind the best is dropped."""
    language_weight: float | None = Field(None, ge=0)
    word_bonus: float | None = None
    """Added to the log score for each word."""
    spelling_penalty: float | None = None
    """hybrid: by how much a word spelled from its letters must beat the lexicon's best."""
    neural_share: float | None = Field(None, ge=0, le=1)
    """The network's part of the language score; the rest is the n-gram's."""
