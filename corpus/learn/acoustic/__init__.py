"""Acoustic models. To add one, give it a section in schemas/experiment_transcribers.py and a line in MODELS."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from corpus.learn.recogniser import Model
from schemas.errors import AswatError
from schemas.experiment_results import RunRecord
from schemas.experiment_transcribers import Decoding

if TYPE_CHECKING:
    from corpus.learn.decoding.words import Hypothesis, Words

# By name, since each loads libraries that the others don't need.
MODELS = {
    "ctc": "ctc:CtcModel",
    "attention": "attention:AttentionModel",
    "hmm": "gmm_hmm:SentenceHmm",
    "whisper": "whisper:WhisperModel",
    "wav2vec2": "wav2vec2:Wav2Vec2Model",
}

Decoder = Callable[[Any], list["Hypothesis"]]  # from what was heard to one or more sentences


class AcousticModel(Model, Protocol):
    def hear(self, frames: np.ndarray) -> Any:
        """The part of the work on a clip that no decoder's settings change."""

    def decoder(self, words: "Words", settings: Decoding) -> Decoder: ...


def acoustic_model_for(record: RunRecord) -> AcousticModel:
    settings = record.experiment.acoustic
    assert settings
    try:
        model = resolve_name(f"{__name__}.{MODELS[settings.kind]}")
    except ModuleNotFoundError as error:
        raise AswatError(f"{settings.kind} needs {error.name}: pip install 'aswat[learn]'") from error
    return model(record, settings)
