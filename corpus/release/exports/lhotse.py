"""Lhotse's recordings, supervisions and cuts for each set. Writing them does not need Lhotse."""

import gzip
from typing import Any

from corpus.release.exports.clips import Clip, ClipSet, json_lines

# Lhotse looks up custom fields as attributes, so none may have the name of one of its own.
_RENAMED = {
    "recording_id": "source_recording_id",
    "start": "source_start",
    "end": "source_end",
    "text": "text_supplied",
}


def write(clip_set: ClipSet) -> None:
    for name, record in (("recordings", _recording), ("supervisions", _supervision), ("cuts", _cut)):
        lines = json_lines(record(clip_set, clip) for clip in clip_set.clips)
        (clip_set.folder / f"{name}.jsonl.gz").write_bytes(gzip.compress(lines, compresslevel=6, mtime=0))


def _recording(clip_set: ClipSet, clip: Clip) -> dict[str, Any]:
    return {
        "id": clip.id,
        "sources": [{"type": "file", "channels": [0], "source": clip_set.path(clip)}],
        "sampling_rate": clip_set.manifest.sample_rate,
        "num_samples": clip.samples,
        "duration": clip_set.seconds(clip),
        "channel_ids": [0],
    }


def _supervision(clip_set: ClipSet, clip: Clip) -> dict[str, Any]:
    known = {"text": clip.text, "speaker": clip.row["speaker_id"], "gender": clip.row["gender"]}
    traits = clip.traits("duration", "speaker_id", "gender")
    return {
        **_whole(clip_set, clip),
        "recording_id": clip.id,
        "language": "Arabic",
        **{name: value for name, value in known.items() if value},
        "custom": {_RENAMED.get(name, name): value for name, value in traits.items()},
    }


def _cut(clip_set: ClipSet, clip: Clip) -> dict[str, Any]:
    return {
        **_whole(clip_set, clip),
        "supervisions": [_supervision(clip_set, clip)],
        "recording": _recording(clip_set, clip),
        "type": "MonoCut",
    }


def _whole(clip_set: ClipSet, clip: Clip) -> dict[str, Any]:
    return {"id": clip.id, "start": 0, "duration": clip_set.seconds(clip), "channel": 0}
