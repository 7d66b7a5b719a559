"""The drafts step: a model's text for each clip that has no text or label."""

from msgspec.structs import replace

from corpus.pipeline.clips import Clip
from corpus.pipeline.listening.context import Clips, Listening
from corpus.pipeline.listening.work import Excerpt
from schemas.listening import Transcribe


def write_drafts(listening: Listening, clips: Clips, settings: Transcribe) -> Clips:
    bare = {
        take: sorted(
            (clip for clip in own if not (clip.utterance.text or clip.utterance.label)), key=lambda clip: clip.span_ms
        )
        for take, own in clips.items()
    }
    heard = listening.hear({take: [Excerpt(clip.span_ms) for clip in own] for take, own in bare.items()}, settings)
    drafts = {clip.id: found for take in heard for clip, found in zip(bare[take], heard[take], strict=True)}

    def drafted(clip: Clip) -> Clip:
        found = drafts.get(clip.id)
        if found and found.text and found.confidence >= settings.min_confidence:
            draft = replace(clip.utterance, text=found.text, text_source="model", text_confidence=found.confidence)
            return replace(clip, utterance=replace(draft, buckwalter=False))
        if found:
            detail = f"its draft has a confidence of {found.confidence:.2f}" if found.text else "no words were heard"
            listening.ledger.flag(clip.source + clip.part, "no_draft", detail)
        return clip

    return {take: list(map(drafted, clips[take])) for take in heard}
