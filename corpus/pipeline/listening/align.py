"""The align step: a clip for each sentence of a text that is too long for one."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from msgspec.structs import replace

from corpus.pipeline.clips import Take
from corpus.pipeline.keys import analysis_version, code_version, key_of
from corpus.pipeline.ledger import part_name
from corpus.pipeline.listening.context import Clips, Listening
from corpus.pipeline.listening.work import Align, Excerpt, FindGaps, Script
from corpus.transcribe.models import prepare_recogniser
from schemas.heard import Alignment, Outline, SpanMs
from schemas.listening import Transcribe
from schemas.records import Utterance


def align_texts(listening: Listening, takes: Sequence[Take], settings: Transcribe) -> Clips:
    audio, passes = listening.recipe.audio, listening.passes
    version = key_of(analysis_version(), code_version("pretrained", "transcribe/align"), audio.vad)
    outlined = passes.run("outline", Outline, FindGaps(audio), version, {t: passes.whole(t) for t in takes})
    outlines = {take: outline for take, (outline,) in outlined.items()}
    passages = {take: [Excerpt(span) for span in outline.passages] for take, outline in outlines.items()}
    scripts = {
        take: passes.whole(take, Script(take.lines, take.utterances[0].buckwalter, outlines[take], heard))
        for take, heard in listening.hear(passages, settings, timed=True).items()
    }
    version = key_of(version, listening.hearing_version, code_version("text"), audio.padding_seconds, audio.max_seconds)
    work, prepare = Align(audio, settings), partial(prepare_recogniser, settings)
    alignments = passes.run("align", Alignment, work, version, scripts, prepare)
    return listening.cut({take: _sentences(listening, take, alignment) for take, (alignment,) in alignments.items()})


def _sentences(listening: Listening, take: Take, alignment: Alignment) -> list[Utterance]:
    source, (whole,) = take.recording.source, take.utterances
    sure = [sentence for sentence in alignment.sentences if sentence.sure]
    if not sure:
        detail = "no sentence of its text was heard in it; is the text another recording's?"
        listening.ledger.drop(source, "not_aligned", detail, part_name(take.channel, None))
        return []
    for number, sentence in enumerate(alignment.sentences, 1):
        if not sentence.sure:
            place = (
                "may be near {:.1f} to {:.1f} s".format(*_seconds(sentence.span)) if sentence.span else "was not heard"
            )
            listening.ledger.flag(source, "sentence_not_placed", f"sentence {number} {place}: {sentence.text}")
    abutting = sum(bool(a.span and b.span and a.span[1] == b.span[0]) for a, b in pairwise(sure))
    if abutting > len(sure) / 2:
        detail = "its sentences follow each other with hardly a pause, so a few borders may be a word off"
        listening.ledger.flag(source, "tight_borders", detail)
    for span in alignment.left_over:
        detail = "no sentence of the text surely fits this speech"
        listening.ledger.drop(source, "not_aligned", detail, part_name(take.channel, _seconds(span)))
    return [replace(whole, span_ms=s.span, text=s.text, lines=(), text_confidence=s.chance) for s in sure]


def _seconds(span: SpanMs) -> tuple[float, float]:
    return span[0] / 1000, span[1] / 1000
