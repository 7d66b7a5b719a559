"""The turns step: speakers for recordings that name none, and cuts where they take turns."""

from msgspec.structs import replace

from corpus.pipeline.clips import Clip, Take, is_prompted
from corpus.pipeline.keys import analysis_version, code_version, key_of
from corpus.pipeline.listening.context import Clips, Listening
from corpus.pipeline.listening.models import published_settings
from corpus.pipeline.listening.work import FindTurns
from corpus.voices.encoders import load_encoder
from corpus.voices.turns import cut_at_turns, voice_in
from schemas.heard import Turn
from schemas.listening import Voices
from schemas.records import Speaker, Utterance

_VOICES_SCOPE = "(voices)"
_LEAST_SECONDS_FOR_VOICES = 3


def tell_voices(listening: Listening, clips: Clips, settings: Voices) -> Clips:
    audio, passes = listening.recipe.audio, listening.passes
    version = key_of(
        analysis_version(),
        code_version("pretrained", "voices"),
        audio.vad,
        published_settings(listening.recipe)["voices"],
    )
    asked = {take: passes.whole(take) for take, own in clips.items() if _needs_voices(take, own)}

    def prepare() -> None:
        load_encoder(settings.model)

    work = FindTurns(audio, settings)
    turns = {take: found for take, (found,) in passes.run("voices", list[Turn], work, version, asked, prepare).items()}
    voiced: Clips = {take: [] if take in asked else own for take, own in clips.items()}
    parts: dict[Take, list[Utterance]] = {}
    for take, found in turns.items():
        voiced[take], parts[take] = _divided(clips[take], found)
    for take, own in listening.cut(parts).items():
        voiced[take] += own
    for take, found in turns.items():
        voiced[take] = [_spoken_by(clip, voice_in(clip.span_ms, found)) for clip in voiced[take]]
        for clip in voiced[take]:
            if not clip.utterance.speaker:
                listening.ledger.flag(clip.source + clip.part, "no_clear_voice", "no one voice holds most of it")
    return voiced


def _divided(clips: list[Clip], turns: list[Turn]) -> tuple[list[Clip], list[Utterance]]:
    """The clips that stay whole, and the parts of the others."""
    whole, parts = [], []
    for clip in clips:
        described = clip.utterance.text or clip.utterance.label or clip.take.recording.segment == "never"
        if described or len(spans := cut_at_turns(clip.span_ms, turns)) == 1:
            whole.append(clip)
        else:
            parts += [replace(clip.utterance, span_ms=span) for span in spans]
    return whole, parts


def _needs_voices(take: Take, clips: list[Clip]) -> bool:
    """A person's word on who speaks is never overruled, and a lone clip with a text has nobody to tell apart."""
    if is_prompted(take) or any(utterance.speaker for utterance in take.utterances):
        return False
    return sum(clip.seconds for clip in clips) >= _LEAST_SECONDS_FOR_VOICES and (len(clips) > 1 or clips[0].cut.piece)


def _spoken_by(clip: Clip, voice: int | None) -> Clip:
    if voice is None:
        return clip
    channel = "" if clip.take.channel is None else f"-c{clip.take.channel + 1}"
    speaker = Speaker(_VOICES_SCOPE, f"{clip.recording_id}{channel}-voice{voice}")  # a file's name may be a person's
    return replace(clip, utterance=replace(clip.utterance, speaker=speaker, speaker_source="model"))
