"""Where the hours that went into a build were lost."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from schemas.records import Notice
from schemas.summary import Summary

_TIMES = re.compile(r"[#&]t=(\d+\.\d+),(\d+\.\d+)$")
_FIRST_STAGE = "Reading files and sheets"
_SPEECH = "Finding speech"
_STAGES = {
    "Consent": ("no_consent", "forgotten"),
    "Duplicates": ("duplicate",),
    _SPEECH: ("no_speech", "silent", "too_long", "bad_times", "overlap"),
    "Aligning": ("not_aligned", "no_prompt_fits"),
    "Quality": ("noisy", "clipped", "narrow_band", "little_speech", "cut_off", "too_slow", "too_fast"),
    "Review": ("rejected_in_review",),
    "Splits": ("speaker_in_other_split", "not_in_splits"),
}


class Loss(NamedTuple):
    stage: str
    reason: str
    count_of: int | None  # files and parts of files
    hours: float | None  # None for what was never decoded


def hours_by_reason(rejected: Iterable[Notice], decoded: Mapping[str, float]) -> dict[str, float]:
    """`decoded` gives the seconds of each source that was decoded."""
    seconds: defaultdict[str, float] = defaultdict(float)
    for notice in rejected:
        if notice.source in decoded:
            seconds[notice.kind] += decoded[notice.source]
        elif notice.kind != "bad_times" and (times := _TIMES.search(notice.source)):
            seconds[notice.kind] += float(times[2]) - float(times[1])
    return {reason: round(total / 3600, 6) for reason, total in seconds.items()}


def losses(summary: Summary) -> list[Loss]:
    stage_of = {reason: stage for stage, reasons in _STAGES.items() for reason in reasons}
    rows = [
        Loss(stage_of.get(reason, _FIRST_STAGE), reason, count, summary.hours_rejected.get(reason))
        for reason, count in summary.rejects.items()
    ]
    trimmed = summary.hours_in - summary.hours_out - sum(summary.hours_rejected.values())
    rows.append(Loss(_SPEECH, "pauses trimmed", None, max(trimmed, 0)))
    return sorted(rows, key=lambda loss: [_FIRST_STAGE, *_STAGES].index(loss.stage))
