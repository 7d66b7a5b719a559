"""The passes that models make over recordings: each batched, cached, and kept as soon as a batch is done."""

from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from corpus.pipeline.batches import Batches, Executor
from corpus.pipeline.clips import Take
from corpus.pipeline.contents import Content
from corpus.pipeline.keys import key_of
from corpus.pipeline.store import Store
from corpus.pipeline.worker import Watched
from schemas.cuts import Analysis
from schemas.errors import Unusable

TABLES = ("outline", "transcribe", "align", "voices")
# In seconds of sound. A long recording is shared out, but not finely: most formats are decoded from their start.
_LEAST_BATCH, _MOST_BATCH, _MOST_SHARES = 60, 300, 24


class Request(NamedTuple):
    """Questions about one take."""

    path: str
    content: Content
    channel: int | None
    mix: tuple[float, ...]
    length: int
    questions: dict[str, Any]  # by key


class Question(NamedTuple):
    about: Any
    seconds: float


# Given requests and a sign of life to call, it gives each request's answers, or its refusal.
Listener = Callable[[Watched[Request]], list[tuple[Request, Sequence[Any] | Unusable]]]


@dataclass(frozen=True)
class _Keyed:
    listener: Listener

    def __call__(self, requests: Watched[Request]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for request, answers in self.listener(requests):
            try:
                request.content.confirm(request.path)
            except Unusable as refusal:
                answers = refusal
            each = [answers] * len(request.questions) if isinstance(answers, Unusable) else answers
            found.update(zip(request.questions, each, strict=True))
        return found


@dataclass(frozen=True)
class Passes:
    analyses: Mapping[Take, Analysis]
    store: Store
    batches: Batches
    refuse: Callable[[Take, Unusable], None]

    def run(
        self,
        step: str,
        answer_type: Any,
        listener: Listener,
        version: object,
        questions: Mapping[Take, Sequence[Question]],
        prepare: Callable[[], int | None] | None = None,
    ) -> dict[Take, list[Any]]:
        """The answers about each take that was not refused.

        `prepare` gets the model ready, if there is work to do. It may say how many workers can hold it.
        """
        cached: Any = self.store.table(step, answer_type)
        keys = {take: [self._key(take, version, question) for question in asked] for take, asked in questions.items()}
        requests: list[Request] = []
        costs: list[float] = []
        for take, asked in questions.items():
            missing = {key: question for key, question in zip(keys[take], asked, strict=True) if key not in cached}
            share = max(_LEAST_BATCH, sum(question.seconds for question in missing.values()) / _MOST_SHARES)
            for number, (key, question) in enumerate(missing.items()):
                if not number or costs[-1] >= share:
                    found = self.analyses[take]
                    requests.append(
                        Request(take.recording.path, take.content, take.channel, found.mix, found.length, {})
                    )
                    costs.append(0.0)
                requests[-1].questions[key] = question.about
                costs[-1] += question.seconds
        batches = self._prepared(prepare) if requests and prepare else self.batches

        refusals: dict[str, Unusable] = {}  # perhaps not the content's fault, so the next build tries again
        for answers, faults in batches.run(step, _Keyed(listener), requests, costs, _LEAST_BATCH, _MOST_BATCH):
            refusals |= {key: fault for request, fault in faults for key in request.questions}
            refusals |= {key: answer for key, answer in answers.items() if isinstance(answer, Unusable)}
            cached.put({key: answer for key, answer in answers.items() if key not in refusals})
        answered = {}
        for take, own in keys.items():
            if refusal := next((refusals[key] for key in own if key in refusals), None):
                self.refuse(take, refusal)
            else:
                answered[take] = [cached[key] for key in own]
        return answered

    def whole(self, take: Take, about: object = None) -> list[Question]:
        return [Question(about, self.analyses[take].length / self.analyses[take].sample_rate)]

    def tidy(self) -> None:
        """A model's work is dear, so it stays as long as its recording does, whatever the settings become."""
        recordings = {take.content.recording_id for take in self.analyses}
        for table in (self.store.table(step, object) for step in TABLES):
            table.keep_only({key for key in table if key.partition("/")[0] in recordings})

    def _prepared(self, prepare: Callable[[], int | None]) -> Batches:
        self.batches.progress("model", 0, 0)
        most = prepare()
        self.batches.progress("model", 1, 1)
        if most is None or most >= self.batches.workers:
            return self.batches
        return replace(self.batches, executor=_few_at_once(self.batches.executor, most), workers=most)

    @staticmethod
    def _key(take: Take, version: object, question: Question) -> str:
        return f"{take.content.recording_id}/{key_of(version, take.content.sha256, take.channel, question.about)}"


def _few_at_once(executor: Executor, most: int) -> Executor:
    """A job goes to the worker that finished last, so no more than these few ever load the model."""

    def execute(jobs: Sequence[str], stall_seconds: float) -> Generator[str, None, None]:
        for first in range(0, len(jobs), most):
            yield from executor(jobs[first : first + most], stall_seconds)

    return execute
