"""Train, validation and test, such that no speaker and no recording is in two of them."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from corpus.speakers.balance import share_out
from corpus.speakers.circles import find_circles
from schemas.register import Assignment

_MOST_STRATA = 100
_STRATUM_WEIGHT = 0.5  # against a split's size, which matters most
_LARGE_SHARE = 0.02  # groups above it are placed first, while there is still room


class Speech(NamedTuple):
    """A clip, as far as splitting cares."""

    recording: str
    speaker: str | None  # a pseudonym
    seconds: float
    strata: tuple[str, ...] = ()  # such as "dialect=iraqi"


def split_of(assignment: Assignment, speech: Speech) -> str | None:
    """None for a clip that must be held out: its speaker is in no split, or in another than its recording."""
    split = assignment.recordings.get(speech.recording)
    if assignment.by == "speaker" and speech.speaker and assignment.speakers.get(speech.speaker) != split:
        return None
    return split


def assign_splits(
    speech: Sequence[Speech], shares: Mapping[str, float], listed: Mapping[str, str], previous: Assignment, seed: int
) -> Assignment:
    """Place what is new, and leave the rest where `previous` has it. `listed` speakers go where the recipe says."""
    by_recording = _grouped(speech, lambda clip: clip.recording)
    by_speaker = _grouped(speech, lambda clip: clip.speaker)
    recordings = {recording: split for recording, split in previous.recordings.items() if split in shares}
    speakers = {speaker: split for speaker, split in previous.speakers.items() if split in shares} | dict(listed)

    casts = {name: frozenset(c.speaker for c in clips if c.speaker) for name, clips in by_recording.items()}
    seconds = {speaker: _seconds(clips) for speaker, clips in by_speaker.items()}
    circles, recurring = find_circles(set(casts.values()), seconds, shares)
    unattributed = [recording for recording, cast in casts.items() if not cast]

    if not listed and previous.by != "speaker" and (not circles or len(circles) + len(unattributed) < len(shares)):
        new = [recording for recording in by_recording if recording not in recordings]
        placed = [(recordings[clip.recording], clip) for clip in speech if clip.recording in recordings]
        recordings.update(zip(new, _place([by_recording[r] for r in new], placed, shares, seed), strict=True))
        return Assignment("recording", speakers, recordings)

    if shares:
        # A voice that a model may have been trained on can only ever be trained on.
        safest = "train" if "train" in shares else max(shares, key=lambda split: shares[split])
        for speaker in by_speaker.keys() - speakers.keys():
            earlier = {recordings.get(clip.recording) for clip in by_speaker[speaker]} - {None}
            if earlier or speaker in recurring:
                speakers[speaker] = str(earlier.pop()) if len(earlier) == 1 else safest
        new_circles = []
        for circle in circles:
            if split := _heaviest((speakers[s], seconds[s]) for s in circle if s in speakers):
                speakers.update((speaker, split) for speaker in circle if speaker not in speakers)
            else:
                new_circles.append(circle)

        # An unknown speaker may be anybody, so they are kept out of the tests if known speakers can fill those.
        new = [recording for recording in unattributed if recording not in recordings]
        if len(circles) >= len(shares) and 2 * sum(seconds.values()) >= _seconds(speech):
            recordings.update(dict.fromkeys(new, safest))
            new = []

        placed = [(speakers[s], clip) for s, clips in by_speaker.items() if s in speakers for clip in clips]
        placed += [(recordings[r], clip) for r in unattributed if r in recordings for clip in by_recording[r]]
        groups = [[clip for speaker in circle for clip in by_speaker[speaker]] for circle in new_circles]
        chosen = _place(groups + [by_recording[recording] for recording in new], placed, shares, seed)
        speakers.update((s, split) for circle, split in zip(new_circles, chosen, strict=False) for s in circle)
        recordings.update(zip(new, chosen[len(groups) :], strict=True))

    for recording, cast in casts.items():
        deciding = (cast - recurring or cast) & speakers.keys()
        spoken = ((speakers[c.speaker], c.seconds) for c in by_recording[recording] if c.speaker in deciding)
        if deciding and recordings.get(recording) not in {speakers[speaker] for speaker in deciding}:
            recordings[recording] = str(_heaviest(spoken))
    return Assignment("speaker", speakers, recordings)


def _place(
    groups: list[list[Speech]], placed: list[tuple[str, Speech]], shares: Mapping[str, float], seed: int
) -> list[str]:
    """The split of each new group, given the clips that have theirs."""
    if not groups:
        return []
    splits = list(shares)
    held = [[clip for where, clip in placed if where == split] for split in splits]
    everything = [*groups, *held]
    counts = Counter(stratum for clips in everything for clip in clips for stratum in clip.strata)
    strata = sorted(counts, key=lambda stratum: (-counts[stratum], stratum))[:_MOST_STRATA]
    columns = {stratum: column for column, stratum in enumerate(strata, 1)}
    matrix = np.zeros((len(everything), len(columns) + 1))
    for row, clips in zip(matrix, everything, strict=True):
        row[0] = _seconds(clips)
        for clip in clips:
            for stratum in clip.strata:
                if stratum in columns:
                    row[columns[stratum]] += clip.seconds
    # Scaled as in a chi-square, so that a small dialect is shared out as carefully as a large one.
    matrix[:, 1:] *= _STRATUM_WEIGHT * np.sqrt(matrix[:, 0].sum() / matrix[:, 1:].sum(axis=0))

    def rank(index: int) -> tuple[float, bytes]:
        first = groups[index][0]
        size = matrix[index, 0] if matrix[index, 0] > large else 0
        return -size, hashlib.sha256(f"{seed}/{first.recording}/{first.speaker}".encode()).digest()

    large = _LARGE_SHARE * matrix[:, 0].sum()
    order = sorted(range(len(groups)), key=rank)
    weights = np.array([shares[split] for split in splits])
    chosen = dict(zip(order, share_out(matrix[order], weights / weights.sum(), matrix[len(groups) :]), strict=True))
    return [splits[chosen[index]] for index in range(len(groups))]


def _grouped(speech: Iterable[Speech], key: Callable[[Speech], str | None]) -> dict[str, list[Speech]]:
    groups = defaultdict(list)
    for clip in speech:
        if name := key(clip):
            groups[name].append(clip)
    return dict(groups)


def _seconds(clips: Iterable[Speech]) -> float:
    return sum(clip.seconds for clip in clips)


def _heaviest(weighted: Iterable[tuple[str, float]]) -> str | None:
    totals: defaultdict[str, float] = defaultdict(float)
    for split, seconds in weighted:
        totals[split] += seconds
    return max(sorted(totals), key=lambda split: totals[split], default=None)
