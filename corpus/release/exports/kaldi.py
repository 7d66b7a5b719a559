"""A Kaldi data directory for each set."""

import re
from collections.abc import Mapping

from corpus.release.exports.clips import Clip, ClipSet
from corpus.text.phonemes import spoken_words

_GENDERS = {"male": "m", "female": "f"}


def write(clip_set: ClipSet) -> None:
    def table(name: str, values: Mapping[str, object]) -> None:
        lines = (" ".join([key, str(values[key])]).rstrip() + "\n" for key in sorted(values))
        (clip_set.folder / name).write_text("".join(lines), "utf-8", "surrogateescape")

    def words(clip: Clip) -> str | None:
        """Kaldi looks up whatever stands between spaces, so punctuation must go."""
        prepared = clip_set.text_column in ("text_normalized", "text_diacritized")
        return " ".join(spoken_words(clip.text or "")) if prepared else clip.text

    # Kaldi needs utterances and speakers to sort alike, so an utterance's id starts with its speaker's.
    clips = {f"{_speaker(clip)}-{clip.id}": clip for clip in clip_set.clips}
    seconds = {name: f"{clip_set.seconds(clip):.7f}" for name, clip in clips.items()}
    utterances: dict[str, list[str]] = {}
    for name in sorted(clips):
        utterances.setdefault(_speaker(clips[name]), []).append(name)
    labels = {name: "_".join(clip.row["label"].split()) for name, clip in clips.items() if clip.row.get("label")}
    untranscribed = not any(clip.text for clip in clip_set.clips)

    table("wav.scp", {name: clip_set.path(clip) for name, clip in clips.items()})
    table("segments", {name: f"{name} 0 {seconds[name]}" for name in clips})
    table("text", {name: labels.get(name, "") if untranscribed else words(clip) for name, clip in clips.items()})
    table("utt2spk", {name: _speaker(clip) for name, clip in clips.items()})
    table("spk2utt", {speaker: " ".join(names) for speaker, names in utterances.items()})
    table("utt2dur", seconds)
    table("reco2dur", seconds)
    # Kaldi takes a table only if it is complete.
    genders = {speaker: _GENDERS.get(clips[names[0]].row["gender"]) for speaker, names in utterances.items()}
    if all(genders.values()):
        table("spk2gender", genders)
    if len(labels) == len(clips):
        table("utt2label", labels)
    if any(clip.row["parent_id"] for clip in clip_set.clips):  # keeps a clip and its copies on one side of a subset
        table("utt2uniq", {name: f"{_speaker(c)}-{c.row['parent_id'] or c.id}" for name, c in clips.items()})


def _speaker(clip: Clip) -> str:
    """A clip whose speaker is unknown is a speaker of its own, as is Kaldi's custom."""
    return kaldi_id(clip.row["speaker_id"] or f"unknown_{clip.row['parent_id'] or clip.id}")


def kaldi_id(name: str) -> str:
    """An original id may hold spaces, or signs that sort no later than the hyphen after it."""
    return re.sub(r"[\x00-\-=\s]", lambda sign: f"={ord(sign[0]):04X}", name)
