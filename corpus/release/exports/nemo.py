"""A NeMo manifest for each set."""

from corpus.release.exports.clips import ClipSet, json_lines


def write(clip_set: ClipSet) -> None:
    records = (
        {
            "audio_filepath": clip_set.path(clip),
            "duration": clip_set.seconds(clip),
            "text": clip.text or "",
            "id": clip.id,
            **clip.traits("duration", "text", "start", "end", "audio_filepath", "offset"),
        }
        for clip in clip_set.clips
    )
    (clip_set.folder / "manifest.json").write_bytes(json_lines(records))
