"""The checks that need a speaker encoder: same_voice and mixed_voices."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from corpus.audio.samples import Samples
from corpus.audit.checks.reader import ClipReader
from corpus.audit.edition import Published
from corpus.audit.methods.grouping import numbered
from corpus.audit.methods.speakers import FEWEST_CLIPS, FEWEST_SPEAKERS, Pair, SpeakerDistances, Split
from corpus.pipeline.keys import code_version, key_of
from corpus.pretrained.files import weights_digest
from corpus.voices.encoders import embed
from schemas.audit import Check, Claim, Finding
from schemas.errors import AswatError
from schemas.listening import GE2E

KINDS = ("same_voice", "mixed_voices")
MOST_CLIPS, _MOST_SECONDS = 60, 4  # heard of each speaker, and of each clip
_MOST_NAMED = 3


def check_speakers(reader: ClipReader, model: str) -> list[Check]:
    by_speaker = defaultdict(list)
    for clip in reader.edition.clips:
        if clip.speaker_id:
            by_speaker[clip.speaker_id].append(clip)
    if not by_speaker:
        return [Check(kind, "skipped", "no speakers are known") for kind in KINDS]
    heard = [clips[:MOST_CLIPS] for clips in by_speaker.values() if len(clips) >= FEWEST_CLIPS]
    if len(heard) < FEWEST_SPEAKERS:
        note = f"it takes {FEWEST_SPEAKERS} speakers with {FEWEST_CLIPS} clips each to learn how voices differ"
        return [Check(kind, "too_weak", note) for kind in KINDS]

    def listen(sounds: list[Samples]) -> list[bytes]:
        return [vector.astype(np.float16).tobytes() for vector in embed(sounds, model)]

    clips = [clip for theirs in heard for clip in theirs]
    version = key_of(code_version("pretrained", "voices"), model if model == GE2E else weights_digest([Path(model)]))
    try:
        stored = reader.remembered("voices", version, [(c,) for c in clips], listen, bytes, first_seconds=_MOST_SECONDS)
    except AswatError as error:
        return [Check(kind, "skipped", str(error)) for kind in KINDS]
    distances = SpeakerDistances(
        np.stack([np.frombuffer(vector, np.float16) for vector in stored]).astype(np.float32),
        numbered(clip.speaker_id for clip in clips),
        numbered(clip.label or clip.text_normalized or clip.id for clip in clips),
    )

    def check(kind: str, judged: int, findings: list[Finding]) -> Check:
        note = f"{judged:,} of {len(by_speaker):,} speakers have enough speech to be judged"
        return Check(kind, "done" if judged or findings else "too_weak", note, findings)

    return [
        check("same_voice", distances.comparable.sum(), [_same(pair, heard) for pair in distances.same()]),
        check("mixed_voices", distances.divisible.sum(), [_mixed(split, clips) for split in distances.mixed()]),
    ]


def _same(pair: Pair, heard: list[list[Published]]) -> Finding:
    """The speaker with fewer clips is flagged, as the likelier slip."""
    ours, theirs = sorted((heard[pair.one], heard[pair.other]), key=len)
    clip = ours[0]
    other = next((other for other in theirs if clip.text and other.text == clip.text), theirs[0])
    leak = clip.origin.split != other.origin.split
    detail = f"{_named(clip)} and {_named(other)} sound like one person"
    detail += f", who is then in both {clip.origin.split} and {other.origin.split}" if leak else ""
    suspicion = (0.99 if leak else 0.85) - 0.02 * pair.nearness
    return Finding("same_voice", suspicion, detail, (_claim(clip), _claim(other)))


def _mixed(split: Split, clips: list[Published]) -> Finding:
    odd, usual = [clips[index] for index in split.fewer], clips[split.more[0]]
    detail = (
        f"{_named(usual)} sounds like two people, or one on two devices: {len(odd)} of the"
        f" {len(odd) + len(split.more)} clips heard stand apart, such as"
        f" {', '.join(clip.place for clip in odd[:_MOST_NAMED])}"
    )
    return Finding("mixed_voices", min(0.6 + 0.05 * split.distance, 0.85), detail, (_claim(odd[0]), _claim(usual)))


def _named(clip: Published) -> str:
    return f"{clip.origin.speaker} ({clip.origin.pseudonym})"


def _claim(clip: Published) -> Claim:
    return Claim(clip.id, speaker=clip.origin.speaker)
