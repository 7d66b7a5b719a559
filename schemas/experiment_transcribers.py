"""The three parts of a transcriber: its acoustic model, its language model and lexicon, and its decoder."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from schemas.base import Section
from schemas.experiment_models import Dropout, Hmm, Residual, Units
from schemas.sources import Text, Texts

UNITS = ("letters", "vowelled", "phonemes")
Method = Literal["greedy", "viterbi", "wfst", "beam", "hybrid"]
Width = Annotated[int, Field(ge=8, le=4096, multiple_of=8)]


class Encoder(Section):
    """The convolutions of the default classifier, then layers of one kind at a step every eight frames."""

    kind: Literal["cnn", "recurrent", "transformer"] = "cnn"
    layers: int = Field(2, ge=1, le=48)
    stem: Units = 16
    width: Width = 96
    """Of the first block; the layers after it are half as wide again."""
    kernel: Literal[3, 5, 7, 9] = 5
    dropout: Dropout = 0.1

    @property
    def front(self) -> Residual:
        return Residual(kind="residual", stem=self.stem, width=self.width, kernel=self.kernel)


class Ctc(Section):
    decoders: ClassVar[tuple[Method, ...]] = ("hybrid", "beam", "wfst", "viterbi", "greedy")
    kind: Literal["ctc"]
    encoder: Encoder = Encoder()


class Attention(Section):
    """A Transformer decoder that attends to the encoder, trained together with a CTC output."""

    decoders: ClassVar[tuple[Method, ...]] = ("hybrid", "beam", "greedy")
    kind: Literal["attention"]
    encoder: Encoder = Encoder()
    layers: int = Field(1, ge=1, le=48)
    ctc_weight: float = Field(0.5, gt=0, lt=1)
    """The share of CTC in the loss, and in the scores of the beam's finished sentences."""


class GmmHmm(Hmm):
    decoders: ClassVar[tuple[Method, ...]] = ("wfst", "viterbi")
    kind: Literal["hmm"]


class Pretrained(Section):
    model: Text
    """A name on the Hugging Face Hub, or a folder."""


class Whisper(Pretrained):
    decoders: ClassVar[tuple[Method, ...]] = ("greedy", "beam")
    kind: Literal["whisper"]
    window: Literal["fitted", "full"] = "fitted"
    """full pads every clip to 30 s, as other programs will; fitted is several times faster."""


class Wav2Vec2(Pretrained):
    """Or HuBERT, WavLM, or any other model of waveforms to which transformers adds a CTC output."""

    decoders: ClassVar[tuple[Method, ...]] = Ctc.decoders
    kind: Literal["wav2vec2"]
    layers: int | None = Field(None, ge=1)
    """Keep only the lowest layers, which cost less and are less bound to the model's first language."""


Acoustic = Annotated[Ctc | Attention | GmmHmm | Whisper | Wav2Vec2, Field(discriminator="kind")]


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
