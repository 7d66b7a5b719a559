"""What the steps that use a model share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from corpus.pipeline.clips import Clip, Take
from corpus.pipeline.keys import code_version, key_of
from corpus.pipeline.ledger import Ledger
from corpus.pipeline.listening.models import published_settings
from corpus.pipeline.listening.passes import Passes, Question
from corpus.pipeline.listening.work import Excerpt, Hear
from corpus.transcribe.models import prepare_recogniser
from schemas.heard import Heard
from schemas.listening import Transcribe
from schemas.recipe import Recipe
from schemas.records import Utterance

Clips = dict[Take, list[Clip]]
_LEAST_SECONDS_HEARD = 3  # what the shortest clip costs the recogniser


@dataclass(frozen=True)
class Listening:
    recipe: Recipe
    passes: Passes
    ledger: Ledger
    cut: Callable[[Mapping[Take, Sequence[Utterance]]], Clips]  # a clip for each timed utterance

    def hear(
        self, excerpts: Mapping[Take, Sequence[Excerpt]], settings: Transcribe, timed: bool = False
    ) -> dict[Take, list[Heard]]:
        questions = {
            take: [Question(one, _LEAST_SECONDS_HEARD + (one.span[1] - one.span[0]) / 1000) for one in own]
            for take, own in excerpts.items()
        }
        version, prepare = key_of(self.hearing_version, timed), partial(prepare_recogniser, settings)
        return self.passes.run("transcribe", Heard, Hear(settings, timed), version, questions, prepare)

    @cached_property
    def hearing_version(self) -> str:
        settings = published_settings(self.recipe)["transcribe"]
        return key_of(settings["model"], settings["window"], code_version("pretrained", "transcribe"))
