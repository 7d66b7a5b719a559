"""A release's clips, written out as sound files."""

import io
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import soundfile

from corpus.files import sha256_of
from corpus.release.reader import Release, Row
from corpus.threads import decoding_threads, map_ahead
from schemas.errors import AswatError
from schemas.manifest import Manifest, Shard

_FILE_NAME = re.compile(r"\w[\w.+-]*")


@dataclass(frozen=True, slots=True)
class Clip:
    id: str
    file: str  # relative to its set's folder
    samples: int
    text: str | None  # in the form that was asked for, on one line
    row: dict[str, Any]  # without the audio, and with the label by name

    def traits(self, *but: str) -> dict[str, Any]:
        return {name: value for name, value in self.row.items() if value is not None and name not in ("id", *but)}


@dataclass(frozen=True)
class ClipSet:
    """A split, or its clips without a transcript."""

    clips: list[Clip]  # by id
    folder: Path  # to write to
    home: Path  # where that folder will be once the export is whole
    manifest: Manifest
    text_column: str

    def path(self, clip: Clip) -> str:
        return f"{self.home}/{clip.file}"

    def seconds(self, clip: Clip) -> float:
        return clip.samples / self.manifest.sample_rate


def read_clips(release: Release, shard: Shard, suffix: str, text_column: str) -> Iterable[tuple[Clip, bytes]]:
    """Each clip, with the content of its file."""
    if sha256_of(release.folder / shard.path) != shard.sha256:
        raise AswatError(f"{release.folder / shard.path} is damaged; see `aswat verify`")

    def converted(row: Row) -> tuple[Clip, bytes]:
        if not _FILE_NAME.fullmatch(row["id"]):
            raise AswatError(f"{release.folder / shard.path} has the id {row['id']!r}, which can't name a file")
        content = row.pop("audio")["bytes"]
        with soundfile.SoundFile(io.BytesIO(content)) as sound:
            samples = sound.frames
            if suffix == "wav":
                wav = io.BytesIO()
                soundfile.write(wav, sound.read(dtype="int16"), sound.samplerate, "PCM_16", format="WAV")
                content = wav.getvalue()
        if row.get("label") is not None:
            row["label"] = release.manifest.labels[row["label"]]
        text = " ".join((row[text_column] or "").split()) or None
        # Ids start with a digest, which spreads the files over 256 folders.
        return Clip(row["id"], f"audio/{row['id'][:2]}/{row['id']}.{suffix}", samples, text, row), content

    threads = decoding_threads() if suffix == "wav" else 1
    for clips in map_ahead(lambda rows: [converted(row) for row in rows], release.groups(shard), threads):
        yield from clips


def json_lines(records: Iterable[dict[str, Any]]) -> bytes:
    return msgspec.json.Encoder().encode_lines(records)
