"""A corpus's newest version joined with its provenance: what the audit, the report and the review all look at."""

import io
import zlib
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

import pyarrow.parquet as pq

from corpus.audio.samples import Samples, resample
from corpus.pipeline.ledger import part_name
from corpus.pretrained.mel import RATE
from corpus.release.folder import CorpusFolder
from corpus.release.provenance import Origin, read_provenance
from corpus.release.reader import open_release
from schemas.audit import Claim


class Published(NamedTuple):
    origin: Origin
    location: tuple[str, int, int]  # its shard, its row group, and its row in that
    label: str | None
    id: str
    duration: float
    speaker_id: str | None
    speaker_source: str | None
    gender: str | None
    age_group: str | None
    dialect: str | None
    text: str | None
    text_source: str | None
    text_normalized: str | None
    text_diacritized: str | None
    diacritics_source: str | None
    phonemes: str | None
    snr_db: float | None
    denoised: bool

    @property
    def is_whole_file(self) -> bool:
        """Whether its id has no times in it."""
        return self.id.count("-") < 2

    @property
    def place(self) -> str:
        """As flagged.csv names it."""
        seconds = None if self.is_whole_file else (self.origin.start, self.origin.end)
        return self.origin.source + part_name(self.origin.channel, seconds)


_COLUMNS = list(Published._fields[3:])


class Edition:
    def __init__(self, folder: CorpusFolder) -> None:
        self.folder, self.release = folder, open_release(folder.latest)
        self.manifest = self.release.manifest
        origins = {origin.id: origin for origin in read_provenance(folder.provenance(self.manifest.version))}
        labels = self.manifest.labels
        clips: list[Published] = []
        for shard in self.release.shards(augmented=False):
            with pq.ParquetFile(self.release.folder / shard.path) as file:
                columns = file.read(_COLUMNS + ["label"] * bool(labels), use_threads=False).to_pydict()
                sizes = [file.metadata.row_group(group).num_rows for group in range(file.num_row_groups)]
            clips += map(
                Published,
                (origins[clip_id] for clip_id in columns["id"]),
                ((shard.path, group, row) for group, size in enumerate(sizes) for row in range(size)),
                (None if index is None else labels[index] for index in columns.get("label", [None] * shard.rows)),
                *(columns[name] for name in _COLUMNS),
            )
        # Shuffled, so that the first few are a fair sample; in order of id they may all be pieces of one recording.
        self.clips = sorted(clips, key=lambda clip: (zlib.crc32(clip.id.encode()), clip.id))
        self.by_id = {clip.id: clip for clip in clips}

    def claim(self, clip_id: str) -> Claim | None:
        clip = self.by_id.get(clip_id)
        return clip and Claim(clip_id, clip.label, clip.text, clip.origin.speaker)

    def flacs(self, clips: Iterable[Published]) -> Iterator[tuple[Published, bytes]]:
        """In the order in which they are stored, so that each row group is read once."""
        for path, in_shard in groupby(sorted(clips, key=lambda c: c.location), lambda c: c.location[0]):
            with pq.ParquetFile(self.release.folder / path) as file:
                for group, in_group in groupby(in_shard, lambda clip: clip.location[1]):
                    audio = file.read_row_group(group, ["audio"], use_threads=False)["audio"]
                    for clip in in_group:
                        yield clip, audio[clip.location[2]]["bytes"].as_py()

    def sounds(self, clips: Iterable[Published], seconds: float | None = None) -> Iterator[tuple[Published, Samples]]:
        return ((clip, decoded(flac, seconds)) for clip, flac in self.flacs(clips))


def decoded(flac: bytes, seconds: float | None = None) -> Samples:
    """At the rate at which every check listens; all of it, or only its first `seconds`."""
    import soundfile

    with soundfile.SoundFile(io.BytesIO(flac)) as file:
        samples = file.read(round(seconds * file.samplerate) if seconds else -1, "float32")
        return resample(samples, file.samplerate, RATE)
