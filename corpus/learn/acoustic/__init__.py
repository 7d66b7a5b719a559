"""Acoustic models. Each kind is a file here, named in `schemas.experiment_transcribers.ACOUSTIC_KINDS`.

It defines `Settings`, and a `Model(record, settings)` that is an `AcousticModel`.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from corpus.learn import kinds
from corpus.learn.recogniser import Model
from schemas.experiment_results import RunRecord
from schemas.experiment_transcribers import Decoding

if TYPE_CHECKING:
    from corpus.learn.decoding.words import Hypothesis, Words

Decoder = Callable[[Any], list["Hypothesis"]]  # from what was heard to one or more sentences


class AcousticModel(Model, Protocol):
    def hear(self, frames: np.ndarray) -> Any:
        """The part of the work on a clip that no decoder's settings change."""

    def decoder(self, words: "Words", settings: Decoding) -> Decoder: ...


def acoustic_model_for(record: RunRecord) -> AcousticModel:
    choice = record.experiment.acoustic
    assert choice
    return kinds.module_of(choice).Model(record, kinds.settings_of(choice))
