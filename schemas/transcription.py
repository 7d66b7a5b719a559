"""The scores of a transcriber, whether it is a run, a model from a hub, or another system's file of hypotheses."""

from pydantic import BaseModel

from schemas.experiment_results import Scored


class Rates(BaseModel):
    """Errors summed over the clips, then divided: by the references' words, their characters, and the clips."""

    wer: float
    cer: float  # spaces count
    ser: float
    words: int
    substitutions: int
    deletions: int
    insertions: int


class GroupRates(Rates):
    name: str
    clips: int


class LanguageScore(BaseModel):
    """On the references."""

    order: int
    vocabulary: int
    perplexity: float
    neural_perplexity: float | None
    oov_rate: float
    seen_sentences: float  # the share of them that the language model learnt from, word for word


class Alignment(BaseModel):
    id: str
    speaker: str | None
    pairs: list[tuple[str, str]]  # a reference's word and the hypothesis's; one is empty if the other has no partner


class Transcription(Rates, Scored):
    decoder: str | None = None
    weights: dict[str, float] = {}
    profile: str  # under which the rates, the groups and the alignments are taken
    profiles: dict[str, Rates]
    phoneme_error_rate: float | None = None  # of a model of phonemes, decoded greedily
    by: dict[str, list[GroupRates]]
    language: LanguageScore | None = None
    confusions: list[tuple[str, str, int]]  # the commonest pairs of `Alignment` that differ
    alignments: list[Alignment]  # of the clips with most errors
    cautions: list[str]
    hypotheses: str  # a file of every clip's
    real_time_factor: float | None = None  # CPU seconds for a second of speech
    search_real_time_factor: float | None = None  # the decoder's part of that
