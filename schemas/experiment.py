"""An experiment: all that decides what is trained and how it is tested, bar the corpus and the seed."""

from typing import Literal, Self

from pydantic import Field, model_validator

from schemas.base import Section
from schemas.experiment_features import Features
from schemas.experiment_models import Hmm, Network, Trees
from schemas.experiment_transcribers import Acoustic, Decoding, Language, Method

ProtocolName = Literal[
    "release", "cross_validation", "few_speakers", "unseen_text", "multi_speaker", "random", "random_after_augmentation"
]


class Protocol(Section):
    name: ProtocolName = "release"
    copies: bool = True
    """Train on the release's augmented copies too."""
    folds: int = Field(5, ge=3, le=100)
    """Of cross_validation."""
    speakers: int = Field(4, ge=1)
    """Whom few_speakers trains on."""
    takes: int = Field(2, ge=1)
    """Of each class by each speaker, which multi_speaker trains on."""
    validation: float = Field(0.15, ge=0, lt=0.5)
    test: float = Field(0.15, gt=0, le=0.5)
    """The shares of unseen_text and the two random protocols."""
    pool: Literal["all", "train"] = "all"
    """The splits that the leaking protocols draw from. train leaves the release's test speakers unheard."""


class Perturbation(Section):
    """Drawn afresh for every training example. All but time and the masks apply to plain log-mel features only."""

    time: float = Field(0, ge=0, le=1)
    """The log of the greatest change of tempo; clips are also shifted, and stretched unevenly."""
    frequency: float = Field(0, ge=0, le=0.5)
    """The greatest warp of the frequency axis, in halves of its length: another vocal tract."""
    colour: float = Field(0, ge=0, le=5)
    """The spread of smooth gains over frequency and time, in log power: another microphone."""
    muffle: float = Field(0, ge=0, le=5)
    """Some clips lose their top bands, by this much log power a band: a telephone, or a cheap microphone."""
    harmonics: float = Field(0, ge=0, le=5)
    """The greatest depth, in log power, of the harmonics of a second pitch laid over the vowels."""
    echo: float = Field(0, ge=0, le=5)
    """The greatest power of a decaying echo, relative to the speech."""
    min_snr_db: float | None = Field(None, ge=-20, le=60)
    """Coloured noise is added at an SNR between this and 60 dB."""
    mask_bands: int = Field(0, ge=0)
    mask_frames: int = Field(0, ge=0)
    """The greatest widths of two masks along each axis."""


class Training(Section):
    """Of a network."""

    epochs: int = Field(30, ge=1)
    """An epoch shows each training clip once: itself, or one of its augmented copies."""
    min_steps: int = Field(0, ge=0)
    """A small corpus gets more epochs, to reach this many batches."""
    batch_size: int = Field(32, ge=2)
    optimiser: Literal["adam", "muon"] = "adam"
    learning_rate: float = Field(1e-3, gt=0)
    schedule: Literal["constant", "halving", "triangle"] = "constant"
    """halving: every ten epochs. triangle: up for a tenth of the run, then down to nothing."""
    weight_decay: float = Field(0, ge=0)
    max_gradient_norm: float | None = Field(None, gt=0)
    bfloat16: bool = False
    """Mixed precision: faster for large networks on recent GPUs and CPUs, and far slower on others."""
    label_smoothing: float = Field(0, ge=0, lt=1)
    phoneme_loss: float = Field(0, ge=0)
    """The weight of a CTC loss on each label's phonemes, where the corpus has them. For the residual network."""
    normalise: Literal["corpus", "clip", "range"] = "corpus"
    """corpus: by each column's mean and spread in training. clip: less the clip's own mean. range: to 0..1."""
    perturb: Perturbation = Perturbation()
    max_window_seconds: float = Field(4, gt=0, le=60)
    """A longer clip is cropped at random in training, and scored as the mean of overlapping windows."""
    max_clip_seconds: float = Field(60, gt=0)
    """A transcript can't be cropped, so a transcriber is not trained on longer clips."""
    checks: int = Field(10, ge=1)
    """How many times the run is scored on validation and saved."""


class Paper(Section):
    citation: str
    accuracy: float | None = Field(None, ge=0, le=1)
    """As the paper reports it, under this protocol."""
    protocol: Protocol


class Experiment(Section):
    name: str = Field(pattern=r"^[^/\\\n]+$")
    description: str = ""
    paper: Paper | None = None
    target: str = "label"
    """The column to predict; or, for a transcriber, what it spells in: letters, vowelled or phonemes."""
    protocol: Protocol = Protocol()
    features: Features = Features()
    network: Network | None = None
    training: Training = Training()
    trees: Trees | None = None
    """With a network as well, the trees classify its last hidden layer."""
    hmm: Hmm | None = None
    acoustic: Acoustic | None = None
    """Makes this a transcriber. The two sections that follow apply only to one."""
    language: Language = Language()
    decoding: Decoding = Decoding()

    @property
    def decoder(self) -> Method:
        assert self.acoustic
        return self.decoding.method or self.acoustic.abilities.decoders[0]

    @model_validator(mode="after")
    def _a_possible_transcriber(self) -> Self:
        if (self.features.kind == "waveform") != bool(self.acoustic and self.acoustic.abilities.pretrained):
            raise ValueError("pretrained models, and only they, take features of kind waveform")
        if not self.acoustic:
            if (self.language, self.decoding) != (Language(), Decoding()):
                raise ValueError("only a transcriber has a language model and a decoder; try --model ctc")
            return self
        kind, (decoders, units, _) = self.acoustic.kind, self.acoustic.abilities
        if self.network or self.trees or self.hmm or self.features.over_time != "keep":
            raise ValueError("a transcriber takes no network, trees or hmm beside acoustic, and needs over_time: keep")
        if self.target not in units:
            raise ValueError(f"{kind} can't spell in {self.target}; its targets are {', '.join(units)}")
        if self.decoder not in decoders:
            raise ValueError(f"{kind} has no {self.decoder} decoder; choose from {', '.join(decoders)}")
        if self.language.neural and self.decoder not in ("beam", "hybrid"):
            raise ValueError("language.neural rescores a beam's sentences, so it needs the beam or hybrid decoder")
        return self

    @model_validator(mode="after")
    def _one_model(self) -> Self:
        if not self.acoustic and bool(self.hmm) == bool(self.network or self.trees):
            raise ValueError("give a network, trees or both, or else an hmm, or an acoustic model")
        if self.hmm and (self.target != "label" or self.features.over_time != "keep"):
            raise ValueError("an hmm recognises words from all their frames: it needs target: label, over_time: keep")
        if self.trees and not self.network and self.features.over_time == "keep":
            raise ValueError("trees need clips of one size: set features.over_time to mean or a number")
        return self
