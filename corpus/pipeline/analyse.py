"""The analyse step: decode each take, find its speech, and measure its noise."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from corpus.pipeline.batches import Batches
from corpus.pipeline.clips import Clip, Take, clip_id, span_seconds
from corpus.pipeline.contents import Content
from corpus.pipeline.keys import analysis_version, key_of
from corpus.pipeline.ledger import Ledger, part_name
from corpus.pipeline.listening.passes import Passes
from corpus.pipeline.store import Store
from corpus.pipeline.takes import without_duplicates
from corpus.pipeline.worker import Watched
from schemas.cuts import Analysis, Target
from schemas.errors import Unusable
from schemas.processing import Audio
from schemas.recipe import Recipe
from schemas.records import SegmentMode, Utterance

_BYTES_PER_SECOND = 24_000  # a guess that is good enough to size batches by
_LEAST_COST, _MOST_COST = 150, 3000
_CUTTING = {"vad", "padding_seconds", "min_pause_seconds", "min_seconds", "max_seconds"}

# An analysis, or the reason and detail of a recording that has none.
Finding = Analysis | tuple[str, str]


class Request(NamedTuple):
    key: str
    path: str
    content: Content
    channel: int | None
    targets: tuple[Target, ...]


@dataclass(frozen=True)
class Analyse:
    settings: Audio
    max_hours: float

    def __call__(self, requests: Watched[Request]) -> dict[str, Finding]:
        from corpus.audio.cuts import find_cuts
        from corpus.audio.scan import scan

        findings: dict[str, Finding] = {}
        for key, path, content, channel, targets in requests:
            try:
                try:
                    found = scan(path, self.settings.vad, channel, self.max_hours, requests.pulse)
                finally:
                    content.confirm(path)
                outcomes = find_cuts(found, targets, self.settings)
                findings[key] = Analysis(
                    found.sample_rate, found.length, found.mix, found.digest, found.damage, outcomes
                )
            except Unusable as refusal:
                findings[key] = (refusal.reason, refusal.detail)
        return findings


class _Analyser:
    """Runs Analyse on what is not in the cache."""

    def __init__(self, recipe: Recipe, store: Store, batches: Batches, ledger: Ledger) -> None:
        self._work = Analyse(recipe.audio, recipe.limits.max_recording_hours)
        self._version = key_of(analysis_version(), recipe.audio.model_dump(include=_CUTTING), self._work.max_hours)
        self._cached = store.table("analysis", Finding)  # type: ignore[arg-type, var-annotated]
        self._batches, self._ledger = batches, ledger
        self._used: set[str] = set()

    def __call__(self, targets: Mapping[Take, tuple[Target, ...]]) -> dict[Take, Analysis]:
        requests = {take: self.request(take, own) for take, own in targets.items()}
        self._used.update(request.key for request in requests.values())
        passing = self.fill_cache(requests.values(), _MOST_COST)
        analyses = {}
        for take, request in requests.items():
            found = passing.get(request.key) or self._cached[request.key]
            if isinstance(found, Analysis):
                analyses[take] = found
            else:
                self.refuse(take, Unusable(*found))
        return analyses

    def fill_cache(self, requests: Iterable[Request], most_cost: float) -> dict[str, Finding]:
        """Returns what is not cached: faults that may not be the content's, so that the next build tries again."""
        missing = [request for request in requests if request.key not in self._cached]
        missing.sort(key=lambda request: -request.content.stamp.size)  # a long recording that came last would run alone
        costs = [0.5 + request.content.stamp.size / _BYTES_PER_SECOND for request in missing]
        passing: dict[str, Finding] = {}
        for findings, faults in self._batches.run("analyse", self._work, missing, costs, _LEAST_COST, most_cost):
            passing |= {request.key: (fault.reason, fault.detail) for request, fault in faults}
            passing |= {key: why for key, why in findings.items() if isinstance(why, tuple) and why[0] == "changed"}
            self._cached.put({key: found for key, found in findings.items() if key not in passing})
        return passing

    def cut(self, timed: Mapping[Take, Sequence[Utterance]]) -> dict[Take, list[Clip]]:
        """Clips at the times that a model found, measured like any other."""
        targets = {take: tuple(Target(u.span_ms, "never", True) for u in own) for take, own in timed.items() if own}
        return {take: _clips(take, timed[take], found, self._ledger) for take, found in self(targets).items()}

    def refuse(self, take: Take, refusal: Unusable) -> None:
        self._ledger.drop(take.recording.source, refusal.reason, refusal.detail, part_name(take.channel, None))

    def tidy(self) -> None:
        self._cached.keep_only(self._used)

    def request(self, take: Take, targets: tuple[Target, ...]) -> Request:
        key = f"{take.content.recording_id}/{key_of(self._version, take.content.sha256, take.channel, targets)}"
        return Request(key, take.recording.path, take.content, take.channel, targets)


def analyse(
    takes: list[Take], recipe: Recipe, store: Store, batches: Batches, ledger: Ledger
) -> tuple[list[Clip], float]:
    """The clips, in order of id, and the seconds of recordings that they were found in."""
    analyser = _Analyser(recipe, store, batches, ledger)
    analyses = analyser({take: _targets(take) for take in takes})
    ledger.decoded = {take.recording.source: found.length / found.sample_rate for take, found in analyses.items()}
    seconds = {take.content.sha256: ledger.decoded[take.recording.source] for take in analyses}
    unique = without_duplicates(list(analyses), lambda take: analyses[take].digest, ledger)
    to_align = dict.fromkeys(take for take in unique if recipe.transcribe and _needs_aligning(take, analyses[take]))
    clips = {take: _clips(take, take.utterances, analyses[take], ledger) for take in unique if take not in to_align}
    passes = Passes(analyses, store, batches, analyser.refuse)
    if recipe.transcribe or recipe.voices:
        from corpus.pipeline.listening.context import Listening
        from corpus.pipeline.listening.steps import listen

        clips = listen(Listening(recipe, passes, ledger, analyser.cut), clips, list(to_align))
    passes.tidy()
    analyser.tidy()
    return sorted((clip for own in clips.values() for clip in own), key=lambda clip: clip.id), sum(seconds.values())


def analyse_ahead(takes: list[Take], recipe: Recipe, store: Store, batches: Batches, ledger: Ledger) -> None:
    """Only fills the cache, in small batches, so `batches` may stop at any of them."""
    analyser = _Analyser(recipe, store, batches, ledger)
    analyser.fill_cache((analyser.request(take, _targets(take)) for take in takes), 3 * _LEAST_COST)


def _targets(take: Take) -> tuple[Target, ...]:
    segment: SegmentMode = "always" if take.recording.segment == "prompts" else take.recording.segment
    return tuple(Target(u.span_ms, segment, bool(u.text or u.label)) for u in take.utterances)


def _needs_aligning(take: Take, analysis: Analysis) -> bool:
    said = take.utterances[0]
    return analysis.outcomes[0].reason == "too_long" and bool(said.text) and not (said.label or said.span_ms)


def _clips(take: Take, utterances: Sequence[Utterance], analysis: Analysis, ledger: Ledger) -> list[Clip]:
    source, rate = take.recording.source, analysis.sample_rate
    clips: dict[str, Clip] = {}
    for utterance, outcome in zip(utterances, analysis.outcomes, strict=True):
        if not outcome.cuts:
            ledger.drop(source, outcome.reason, outcome.detail, part_name(take.channel, span_seconds(utterance)))
        for cut in outcome.cuts:
            clip = Clip(clip_id(take, utterance, cut, rate), take, utterance, cut, rate, analysis.mix)
            if clips.setdefault(clip.id, clip) is not clip:
                ledger.drop(source, "overlap", "another annotation has the same times", clip.part)
            elif cut.unheard:
                ledger.flag(source + clip.part, "no_speech_heard", "kept whole, since it has a text or label")
    if clips and analysis.damage:
        ledger.flag(source, "damaged", analysis.damage)
    return list(clips.values())
