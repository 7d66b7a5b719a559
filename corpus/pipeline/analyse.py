"""The analyse step: decode each take, find its speech, and measure its noise."""

from dataclasses import dataclass
from typing import NamedTuple

from corpus.pipeline.batches import Batches
from corpus.pipeline.clips import Clip, Take, clip_id, span_seconds
from corpus.pipeline.contents import Content
from corpus.pipeline.keys import analysis_version, key_of
from corpus.pipeline.ledger import Ledger, part_name
from corpus.pipeline.store import Store
from corpus.pipeline.takes import without_duplicates
from corpus.pipeline.worker import Watched
from schemas.cuts import Analysis, Target
from schemas.errors import Unusable
from schemas.processing import Audio
from schemas.recipe import Recipe

_BYTES_PER_SECOND = 24_000  # a guess that is good enough to size batches by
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


def analyse(
    takes: list[Take], recipe: Recipe, store: Store, batches: Batches, ledger: Ledger
) -> tuple[list[Clip], float]:
    """The clips, in order of id, and the seconds of recordings that they were found in."""
    cached = store.table("analysis", Finding)  # type: ignore[arg-type, var-annotated]
    max_hours = recipe.limits.max_recording_hours
    version = key_of(analysis_version(), recipe.audio.model_dump(include=_CUTTING), max_hours)
    requests = {take: _request(take, version) for take in takes}
    missing = [request for request in requests.values() if request.key not in cached]
    missing.sort(key=lambda request: -request.content.stamp.size)  # a long recording that came last would run alone
    costs = [0.5 + request.content.stamp.size / _BYTES_PER_SECOND for request in missing]

    passing: dict[str, Finding] = {}  # not the content's fault, perhaps, so the next build tries again
    for findings, faults in batches.run("analyse", Analyse(recipe.audio, max_hours), missing, costs, 150, 3000):
        passing |= {request.key: (fault.reason, fault.detail) for request, fault in faults}
        passing |= {key: found for key, found in findings.items() if isinstance(found, tuple) and found[0] == "changed"}
        cached.put({key: found for key, found in findings.items() if key not in passing})
    cached.keep_only({request.key for request in requests.values()})

    analyses = {}
    for take, request in requests.items():
        found = passing.get(request.key) or cached[request.key]
        if isinstance(found, Analysis):
            analyses[take] = found
        else:
            ledger.drop(take.recording.source, *found, part_name(take.channel, None))
    seconds = {take.content.sha256: found.length / found.sample_rate for take, found in analyses.items()}
    unique = without_duplicates(list(analyses), lambda take: analyses[take].digest, ledger)
    clips = [clip for take in unique for clip in _clips(take, analyses[take], ledger)]
    return sorted(clips, key=lambda clip: clip.id), sum(seconds.values())


def _request(take: Take, version: str) -> Request:
    targets = tuple(Target(u.span_ms, take.recording.segment, bool(u.text or u.label)) for u in take.utterances)
    key = f"{take.content.recording_id}/{key_of(version, take.content.sha256, take.channel, targets)}"
    return Request(key, take.recording.path, take.content, take.channel, targets)


def _clips(take: Take, analysis: Analysis, ledger: Ledger) -> list[Clip]:
    source, rate = take.recording.source, analysis.sample_rate
    clips: dict[str, Clip] = {}
    for utterance, outcome in zip(take.utterances, analysis.outcomes, strict=True):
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
