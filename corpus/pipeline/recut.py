"""Finding the speech that a person reviewed, after a change of settings has cut its recording otherwise."""

from collections.abc import Sequence

from msgspec.structs import replace

from corpus.pipeline.clips import Clip, clip_id
from schemas.audit import Decision
from schemas.processing import Audio

Span = tuple[int, int]
_SLACK_SECONDS = 0.1  # how much speech may lie outside a stretch that is still the same speech


def find_reviewed(decision: Decision, clips: list[Clip], settings: Audio) -> Clip | None:
    """The clip that holds the speech that the person heard, and no other. `clips` are those of its recording.

    If that speech is now split, or joined to more, `clips` is changed so that it has the reviewed cut again.
    """
    if same := next((clip for clip in clips if clip.id == decision.clip), None):
        return same
    if not clips:
        return None
    rate = clips[0].sample_rate
    start, end = round(decision.heard.start * rate), round((decision.heard.end or 0) * rate)
    slack = round(_SLACK_SECONDS * rate)
    near = (clip for clip in clips if clip.cut.start < end and start < clip.cut.end)
    touched = [clip for clip in near if clip.take.channel == decision.heard.channel and _speech_in(clip, start, end)]
    if not touched:
        return None
    clip = touched[0]
    if len(touched) == 1 and _speech_in(clip, 0, start) + _speech_in(clip, end, clip.cut.end) <= slack:
        # An annotation whose times the user has narrowed may have left some of the reviewed words out.
        annotated = not clip.cut.piece and clip.utterance.span_ms is not None
        left_out = max(clip.cut.start - start, end - clip.cut.end)
        return None if annotated and left_out > 3 * slack else clip

    # Cuts that a person gave, as times or as one text for a file, are not ours to move.
    if not all(clip.cut.piece for clip in touched) or end - start > settings.max_seconds * rate:
        return None
    if len({clip.utterance.span_ms for clip in touched}) > 1:
        return None
    if given := touched[0].utterance.span_ms:
        start, end = max(start, given[0] * rate // 1000), min(end, given[1] * rate // 1000)
    main = max(touched, key=lambda clip: _speech_in(clip, start, end))
    reviewed = _part_of(main, start, end, [run for clip in touched for run in _speech(clip)])
    for clip in touched:
        clips.remove(clip)
        rests = ((clip.cut.start, start), (end, clip.cut.end))
        clips += [_part_of(clip, *rest, _speech(clip)) for rest in rests if _speech_in(clip, *rest) > slack]
    clips.append(reviewed)
    return reviewed


def _part_of(clip: Clip, start: int, end: int, speech: Sequence[Span]) -> Clip:
    measures = clip.cut.measures and replace(clip.cut.measures, speech=_within(speech, start, end))
    cut = replace(clip.cut, start=start, end=end, measures=measures)
    utterance = clip.utterance
    if utterance.text_source == "model":  # a draft is of the whole clip, so no part inherits it
        utterance = replace(utterance, text=None, text_confidence=None)
    return replace(clip, id=clip_id(clip.take, utterance, cut, clip.sample_rate), cut=cut, utterance=utterance)


def _speech(clip: Clip) -> Sequence[Span]:
    return (clip.cut.measures and clip.cut.measures.speech) or [(clip.cut.start, clip.cut.end)]


def _speech_in(clip: Clip, start: int, end: int) -> int:
    return sum(last - first for first, last in _within(_speech(clip), start, end))


def _within(speech: Sequence[Span], start: int, end: int) -> tuple[Span, ...]:
    return tuple((max(first, start), min(last, end)) for first, last in speech if max(first, start) < min(last, end))
