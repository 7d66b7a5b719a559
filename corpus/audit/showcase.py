"""The report's sample clips, before and after processing."""

import hashlib
from collections.abc import Iterable

import msgspec

from corpus.audit.edition import Edition, Published, decoded
from corpus.files import write_whole
from schemas.errors import Unusable

_COUNT = 6
_LONGEST_SECONDS = 8  # with the count, this bounds the report's size
_CONTEXT_SECONDS = 1
_LATEST_START = 300  # most formats must be decoded from their start


class Sample(msgspec.Struct):
    after: bytes
    before: bytes | None
    start: float  # of the published clip within `before`
    seconds: float


def samples(edition: Edition) -> list[tuple[Published, Sample]]:
    """They are kept from build to build, so that most builds decode nothing for the report."""
    path = edition.folder.private / "reports" / "samples.msgpack"
    try:
        known = msgspec.msgpack.decode(path.read_bytes(), type=dict[str, Sample])
    except (FileNotFoundError, msgspec.DecodeError):
        known = {}
    chosen, kept, shown = _choose(edition.clips), {}, {}
    for clip, flac in edition.flacs(chosen):
        key = hashlib.sha256(repr(clip.origin.stretch).encode() + flac).hexdigest()
        shown[clip.id] = known.get(key) or _sample(clip, flac)
        if shown[clip.id].before:
            kept[key] = shown[clip.id]
    if kept.keys() != known.keys():
        write_whole(path, msgspec.msgpack.encode(kept), durable=False)
    return [(clip, shown[clip.id]) for clip in chosen]


def _choose(clips: list[Published]) -> list[Published]:
    """Some that were denoised, and then other speakers and words. The order of clips keeps the choice steady."""
    handy = [clip for clip in clips if clip.origin.start < _LATEST_START] or clips
    handy = [clip for clip in handy if clip.duration <= _LONGEST_SECONDS] or handy
    chosen: list[Published] = []

    def take(candidates: Iterable[Published], count: int) -> None:
        for clip in candidates:
            if len(chosen) >= count:
                return
            if clip not in chosen:
                chosen.append(clip)

    def is_new(clip: Published, column: str) -> bool:
        return getattr(clip, column) not in {getattr(other, column) for other in chosen} - {None}

    take((clip for clip in handy if clip.denoised and is_new(clip, "speaker_id")), 2)
    take((clip for clip in handy if is_new(clip, "speaker_id") and is_new(clip, "text")), _COUNT)
    take(handy, _COUNT)
    return chosen


def _sample(clip: Published, flac: bytes) -> Sample:
    from corpus.audit.originals import as_flac, original

    seconds = min(clip.duration, _LONGEST_SECONDS)
    after = as_flac(decoded(flac, _LONGEST_SECONDS))
    if clip.origin.start >= _LATEST_START:
        return Sample(after, None, 0, seconds)
    try:
        # Beside a part of a recording there may be somebody who has not consented.
        before, start = original(clip.origin, seconds, _CONTEXT_SECONDS if clip.is_whole_file else 0)
    except Unusable:
        return Sample(after, None, 0, seconds)
    return Sample(after, before, start, seconds)
