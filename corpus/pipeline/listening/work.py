"""What a worker does in each of the models' passes. A model is loaded once a worker, on first use."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from corpus.pipeline.listening.passes import Request
from corpus.pipeline.worker import Watched
from schemas.errors import Unusable
from schemas.heard import Heard, Outline, SpanMs
from schemas.listening import Transcribe, Voices
from schemas.processing import Audio

if TYPE_CHECKING:
    from corpus.audio.samples import Samples
    from corpus.audio.scan import Scan

Pulse = Callable[[], None]
Answers = list[tuple[Request, Sequence[Any] | Unusable]]
_CLIPS_AT_ONCE = 64


class Excerpt(NamedTuple):
    span: SpanMs
    candidates: tuple[str, ...] = ()


@dataclass(frozen=True)
class Hear:
    settings: Transcribe
    timed: bool = False

    def __call__(self, requests: Watched[Request]) -> Answers:
        """Short files share a batch. A file that crashes the decoder is still found, since each is read in its turn."""
        answers: Answers = []

        def clips() -> Iterator[tuple[list[Heard], "Samples", Excerpt]]:
            for request in requests:
                heard: list[Heard] = []
                answers.append((request, heard))
                try:
                    yield from (
                        (heard, *pair) for pair in _read(request, [*request.questions.values()], requests.pulse)
                    )
                except Unusable as refusal:
                    answers[-1] = (request, refusal)

        stream = clips()
        while batch := list(islice(stream, _CLIPS_AT_ONCE)):
            for (heard, *_), found in zip(batch, self.of([pair[1:] for pair in batch], requests.pulse), strict=True):
                heard.append(found)
        return answers

    def of(self, batch: Sequence[tuple["Samples", Excerpt]], pulse: Pulse) -> list[Heard]:
        from corpus.transcribe.recognise import recognise

        clips, candidates = [clip for clip, _ in batch], [excerpt.candidates for _, excerpt in batch]
        return recognise(clips, self.settings, timed=self.timed, candidates=candidates, on_batch=pulse)


def _read(request: Request, excerpts: Sequence[Excerpt], pulse: Pulse) -> Iterator[tuple["Samples", Excerpt]]:
    from corpus.pretrained.excerpts import Sound

    sound = Sound(request.path, request.mix, request.length)
    return zip(sound.excerpts([excerpt.span for excerpt in excerpts], pulse), excerpts, strict=True)


class _OfWholeTakes:
    """A pass that has one question about each take."""

    def __call__(self, requests: Watched[Request]) -> Answers:
        answers: Answers = []
        for request in requests:
            try:
                (question,) = request.questions.values()
                answers.append((request, [self.answer(request, question, requests.pulse)]))
            except Unusable as refusal:
                answers.append((request, refusal))
        return answers

    def answer(self, request: Request, question: Any, pulse: Pulse, /) -> object:
        raise NotImplementedError


def _scan(request: Request, audio: Audio, pulse: Pulse) -> "Scan":
    from corpus.audio.scan import scan

    return scan(request.path, audio.vad, request.channel, on_block=pulse)


@dataclass(frozen=True)
class FindGaps(_OfWholeTakes):
    audio: Audio

    def answer(self, request: Request, _: None, pulse: Pulse, /) -> object:
        from corpus.transcribe.align.outline import outline

        return outline(request.path, _scan(request, self.audio, pulse), pulse)


@dataclass(frozen=True)
class FindTurns(_OfWholeTakes):
    audio: Audio
    settings: Voices

    def answer(self, request: Request, _: None, pulse: Pulse, /) -> object:
        from corpus.voices.cells import embed_cells
        from corpus.voices.turns import find_turns

        cells = embed_cells(request.path, _scan(request, self.audio, pulse), self.settings.model, pulse)
        return find_turns(cells, self.settings)


class Script(NamedTuple):
    lines: tuple[str, ...]
    buckwalter: bool
    outline: Outline
    passages: list[Heard]


@dataclass(frozen=True)
class Align(_OfWholeTakes):
    audio: Audio
    settings: Transcribe

    def answer(self, request: Request, script: Script, pulse: Pulse, /) -> object:
        from corpus.transcribe.align.alignment import align

        def hear_again(asked: Sequence[tuple[SpanMs, tuple[str, ...]]]) -> list[Heard]:
            stream = _read(request, [Excerpt(*one) for one in asked], pulse)
            batches = iter(lambda: list(islice(stream, _CLIPS_AT_ONCE)), [])
            return [heard for batch in batches for heard in Hear(self.settings).of(batch, pulse)]

        return align(*script, self.audio, hear_again)
