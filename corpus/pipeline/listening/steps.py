"""The steps of a build that use a model, in order. Each supplies only what no person has."""

from collections.abc import Sequence

from corpus.pipeline.clips import Take
from corpus.pipeline.listening.align import align_texts
from corpus.pipeline.listening.context import Clips, Listening
from corpus.pipeline.listening.drafts import write_drafts
from corpus.pipeline.listening.prompts import label_prompts
from corpus.pipeline.listening.turns import tell_voices


def listen(listening: Listening, clips: Clips, to_align: Sequence[Take]) -> Clips:
    transcribe, voices = listening.recipe.transcribe, listening.recipe.voices
    if transcribe:
        clips = label_prompts(listening, clips, transcribe) | align_texts(listening, to_align, transcribe)
    if voices:
        clips = tell_voices(listening, clips, voices)
    if transcribe and transcribe.drafts:
        clips = write_drafts(listening, clips, transcribe)
    return clips
