"""The prompts step: a label for each take of a session in which a known list is read."""

from msgspec.structs import replace

from corpus.ingest.names import composed
from corpus.pipeline.clips import Take, is_prompted
from corpus.pipeline.listening.context import Clips, Listening
from corpus.pipeline.listening.work import Excerpt
from corpus.text.buckwalter import from_buckwalter
from corpus.text.profiles import fold
from corpus.transcribe.prompts import match_prompts
from schemas.errors import AswatError
from schemas.listening import Transcribe


def label_prompts(listening: Listening, clips: Clips, settings: Transcribe) -> Clips:
    lists = {take: _prompts(listening, take) for take in clips if is_prompted(take)}
    # Whisper writes no vowel marks, so it would find any text that has them unlikely.
    plain = {take: tuple(fold(words, "plain") for words in own.values()) for take, own in lists.items()}
    asked = {take: [Excerpt(clip.span_ms, plain[take]) for clip in clips[take]] for take in lists}
    matched: Clips = {take: [] if take in lists else own for take, own in clips.items()}
    for take, heard in listening.hear(asked, settings).items():
        labels, texts = list(lists[take]), list(lists[take].values())
        matches = match_prompts(texts, heard)
        for clip, (index, chance) in zip(clips[take], matches, strict=True):
            if index is None:
                listening.ledger.drop(clip.source, "no_prompt_fits", "it is not surely one of the prompts", clip.part)
                continue
            said = replace(clip.utterance, label=labels[index], text=texts[index], lines=(), buckwalter=False)
            matched[take].append(replace(clip, utterance=replace(said, text_source="mixed", text_confidence=chance)))
        found = {index for index, _ in matches}
        if unheard := [label for index, label in enumerate(labels) if index not in found]:
            listening.ledger.flag(take.recording.source, "prompt_not_heard", ", ".join(unheard))
    return matched


def _prompts(listening: Listening, take: Take) -> dict[str, str]:
    """Each label with its words: those that the file's own text lists, or else all the recipe's."""
    labels = {composed(label): words for label, words in listening.recipe.labels.items()}
    by_words = {composed(words): label for label, words in labels.items()}
    own = [composed(line.strip()) for line in take.lines if line.strip()]
    if take.utterances[0].buckwalter:
        own = [line if line in labels else from_buckwalter(line) for line in own]
    prompts = {by_words.get(line, line): labels.get(line, line) for line in own} or labels
    if not prompts:
        raise AswatError(
            f"{take.recording.source} has segment: prompts, but no list of them. Give the recipe's `labels`, or a"
            " text file of the same name with a prompt on each line"
        )
    return prompts
