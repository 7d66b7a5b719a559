"""SRT and WebVTT."""

import re

from corpus.ingest.annotations.cues import Cue

_STYLING = re.compile(r"</?(?:[ibus]|font)\b[^>]*>|\{\\[^}]*\}", re.IGNORECASE)  # <noise> and the like are text
_VOICE = re.compile(r"<v(?:\.[\w-]+)*\s+([^>]+)>")
_NAME = r"[^\W\d][\w.'-]*(?: [\w.'-]+){0,3}"
_SPEAKER_PREFIX = re.compile(rf"(?:- ?|>> ?)?(?:\[({_NAME})\] ?:?|({_NAME}) ?:)\s*(?=\S)")


def read_srt(lines: list[str]) -> list[Cue]:
    import pysubs2

    events = pysubs2.SSAFile.from_string("\n".join(lines), format_="srt", keep_html_tags=True)
    texts = [_STYLING.sub("", event.text).replace(r"\N", " ").strip() for event in events]
    return _checked(lines, [Cue((event.start, event.end), text) for event, text in zip(events, texts, strict=True)])


def read_vtt(lines: list[str]) -> list[Cue]:
    import webvtt

    cues = []
    for caption in webvtt.from_string("\n".join(lines).lstrip()).captions:
        span = (caption.start_time.in_milliseconds(), caption.end_time.in_milliseconds())
        voices = {voice.strip() for voice in _VOICE.findall(caption.raw_text)}
        # Two voices in one cue can't be told apart in time, so it is no one's clip.
        cues.append(Cue(span, caption.text.strip() if len(voices) < 2 else "", min(voices, default=None)))
    return _checked(lines, cues)


def _checked(lines: list[str], cues: list[Cue]) -> list[Cue]:
    # Both parsers pass over a cue whose times they can't read, or take it for more text of the one before.
    timings = sum("-->" in line for line in lines)
    if timings > len(cues) or (not cues and sum(map(bool, lines)) > 3):
        raise ValueError(f"only {len(cues)} of its cues have times such as 00:01:02,500 --> 00:01:04,000")
    return _names_moved_out([cue for cue in cues if cue.text])


def _names_moved_out(cues: list[Cue]) -> list[Cue]:
    """ "Ahmed: ..." names the speaker where that is the file's habit; a lone "قال: ..." is speech."""
    prefixes = [None if cue.speaker else _SPEAKER_PREFIX.match(cue.text or "") for cue in cues]
    names = [prefix[1] or prefix[2] for prefix in prefixes if prefix]
    only_at_turns = prefixes[:1] != [None] and len(names) >= 2 * len(set(names)) > 2
    if not (len(names) > max(1, len(cues) / 2) or only_at_turns):
        return cues
    named, speaker = [], None
    for cue, prefix in zip(cues, prefixes, strict=True):
        speaker = prefix[1] or prefix[2] if prefix else cue.speaker or speaker
        named.append(Cue(cue.span, prefix.string[prefix.end() :] if prefix else cue.text, speaker))
    return named
