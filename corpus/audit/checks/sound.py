"""The checks that need no model: suspect_label and near_duplicate."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np

from corpus.audio.samples import Samples
from corpus.audit.checks.reader import ClipReader
from corpus.audit.edition import Published
from corpus.audit.methods import duplicates, labels
from corpus.audit.methods.grouping import numbered
from corpus.audit.methods.spectra import mel_power
from corpus.pipeline.keys import code_version, key_of
from schemas.audit import Check, Claim, Finding

_MOST_AT_ONCE = 20_000  # labelled clips; more are judged in random parts, which bounds the memory
_SECONDS_AT_ONCE = 3600  # of sound held for comparing; small batches would each read most of the shards
_LEAST_CHANCE, _MEAN_CHANCE = 0.1, 0.75  # of being wrong: of each flagged label, and of all of them together


def check_sound(reader: ClipReader) -> list[Check]:
    clips, has_labels = reader.edition.clips, bool(reader.edition.manifest.labels)

    def summarise(sounds: list[Samples]) -> Iterator[tuple[bytes, bytes]]:
        for mel in map(mel_power, sounds):
            yield duplicates.patches(mel).tobytes(), labels.word_shape(mel).tobytes() if has_labels else b""

    version, alone = key_of(_version(), has_labels), [(clip,) for clip in clips]
    found = reader.remembered("listen", version, alone, summarise, tuple[bytes, bytes])
    patches = [np.frombuffer(rows, np.uint8).reshape(-1, duplicates.PATCH_SIZE) for rows, _ in found]
    shapes = {clip.id: np.frombuffer(shape, np.float32) for clip, (_, shape) in zip(clips, found, strict=True)}
    pairs = duplicates.candidates(patches, [clip.origin.recording_id for clip in clips])
    return [check_labels(clips, shapes), _check_pairs(reader, [(clips[one], clips[other]) for one, other in pairs])]


def _version() -> str:
    return code_version("audit/methods", "features")


def check_labels(clips: Sequence[Published], shapes: Mapping[str, Samples]) -> Check:
    labelled = [clip for clip in clips if clip.label]
    if not labelled:
        return Check("suspect_label", "skipped", "the corpus has no labels")
    findings: list[Finding] = []
    judged = agreeing = tried = 0
    parts = -(-len(labelled) // _MOST_AT_ONCE)
    for part in (labelled[first::parts] for first in range(parts)):
        counts = Counter(clip.label for clip in part)
        part = [clip for clip in part if counts[clip.label] >= labels.FEWEST_EXAMPLES]
        names = list(dict.fromkeys(clip.label for clip in part))
        if len(names) < 2:
            continue
        verdicts = labels.judge_labels(
            np.stack([shapes[clip.id] for clip in part]),
            numbered(clip.label for clip in part),
            [clip.speaker_id for clip in part],
        )
        tried, agreeing = tried + len(part), agreeing + round(verdicts.agreement * len(part))
        if verdicts.agreement >= labels.LEAST_AGREEMENT:
            judged += int(verdicts.judged.sum())
            findings += _suspects(part, verdicts, names)
    if not tried:
        return Check("suspect_label", "too_weak", f"it takes two labels with {labels.FEWEST_EXAMPLES} clips each")
    note = f"the sound confirms {agreeing / tried:.1%} of the labels"
    if not judged:
        return Check("suspect_label", "too_weak", f"{note}, which is too few to doubt any one of them")
    if judged < len(labelled):
        note += f"; {len(labelled) - judged:,} clips have labels too rare or too hard to judge"
    return Check("suspect_label", "done", note, findings)


def _suspects(clips: Sequence[Published], verdicts: labels.Verdicts, names: Sequence[str | None]) -> Iterator[Finding]:
    order = np.argsort(-verdicts.wrong)
    chances = verdicts.wrong[order]
    worthwhile = np.cumsum(chances) / np.arange(1, len(order) + 1) >= _MEAN_CHANCE
    for index in order[(chances >= 0.5) | (worthwhile & (chances >= _LEAST_CHANCE))]:
        clip, heard, chance = clips[index], names[verdicts.predicted[index]], float(verdicts.wrong[index])
        # A number that came straight after an Arabic label would be laid out as a part of it.
        detail = f"labelled {clip.label}, but it sounds like {heard} (chance of an error: {min(chance, 0.99):.0%})"
        yield Finding("suspect_label", 0.5 + 0.49 * chance, detail, (Claim(clip.id, clip.label),), heard)


def _check_pairs(reader: ClipReader, pairs: list[tuple[Published, Published]]) -> Check:
    compare = partial(map, duplicates.agreement)
    agreements = reader.remembered("compare", _version(), pairs, compare, float, batch_seconds=_SECONDS_AT_ONCE)
    findings = [
        _duplicate(pair, agreement)
        for pair, agreement in zip(pairs, agreements, strict=True)
        if agreement >= duplicates.SAME_TAKE
    ]
    return Check("near_duplicate", "done", f"{len(pairs):,} likely pairs were compared by their waveforms", findings)


def _duplicate(pair: tuple[Published, Published], agreement: float) -> Finding:
    copy, other = sorted(pair, key=lambda clip: clip.duration)
    facts = {"split": (copy.origin.split, other.origin.split), "speaker": (copy.speaker_id, other.speaker_id)}
    facts |= {"label": (copy.label, other.label)} if copy.label or other.label else {"text": (copy.text, other.text)}
    conflicts = [name for name, (ours, theirs) in facts.items() if ours != theirs]
    detail = f"the same take as {other.place}" + f", which has another {' and '.join(conflicts)}" * bool(conflicts)
    suspicion = (0.9 if conflicts else 0.6) + 0.09 * agreement
    return Finding("near_duplicate", suspicion, detail, (Claim(copy.id), Claim(other.id)))
