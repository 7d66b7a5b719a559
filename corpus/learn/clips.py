"""An index of a release's clips. Only this is held in memory; their features stay on disk."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpus.audio.flac import decode_flac
from corpus.features.cache import ShardFeatures, shard_flacs
from corpus.release.reader import Release
from schemas.errors import AswatError
from schemas.experiment_features import Features
from schemas.experiment_results import ReleaseNote
from schemas.tables import COLUMNS

UNKNOWN = -1
CALIBRATION_CLIPS = 256  # enough for the features' means and spreads


class Clips:
    """Clips are numbered through the shards in the manifest's order; a `rows` array holds such numbers."""

    def __init__(self, release: Release) -> None:
        self.release = release
        self._starts = np.cumsum([0, *(shard.rows for shard in release.manifest.shards)])
        self._features: dict[tuple[int, Features], ShardFeatures] = {}
        ids = release.table(["id", "parent_id"], augmented=True)
        self.original: np.ndarray = pc.index_in(pc.coalesce(ids["parent_id"], ids["id"]), ids["id"]).to_numpy()
        self.is_copy = self.original != np.arange(len(ids))
        self.speaker_names, self.speakers = self.coded("speaker_id")

    @property
    def note(self) -> ReleaseNote:
        manifest = self.release.manifest
        content = " ".join([*manifest.labels, *(shard.sha256 for shard in manifest.shards)])
        return ReleaseNote(
            path=str(self.release.folder),
            name=manifest.name,
            version=manifest.version,
            fingerprint=hashlib.sha256(content.encode()).hexdigest()[:16],
        )

    def in_split(self, split: str) -> np.ndarray:
        return np.repeat([shard.split == split for shard in self.release.manifest.shards], np.diff(self._starts))

    def column(self, name: str) -> pa.ChunkedArray:
        return self.release.table([name], augmented=True)[name]

    @cached_property
    def seconds(self) -> np.ndarray:
        return self.column("duration").to_numpy()

    def coded(self, name: str) -> tuple[list[str], np.ndarray]:
        """The values that a column takes, and each clip's index among them."""
        manifest = self.release.manifest
        kinds = [field.name for field in COLUMNS if field.type in (pa.string(), pa.bool_())]
        offered = ["label"] * bool(manifest.labels) + kinds + manifest.extra_columns
        if name not in offered:
            raise AswatError(
                f"{manifest.name} has no {name} to predict; choose a --target from {', '.join(offered)}, "
                "or transcribe it with --model ctc"
            )
        column = self.column(name)
        values = sorted(pc.unique(column).drop_null().to_pylist())
        codes = pc.index_in(column, pa.array(values, column.type)).fill_null(UNKNOWN).to_numpy()
        return [manifest.labels[value] if name == "label" else str(value) for value in values], codes

    def commonest(self, name: str, targets: np.ndarray, rows: np.ndarray) -> dict[int, str]:
        """For each class, the value of this column that most of its clips among `rows` have."""
        values, codes = self.coded(name)
        pairs = Counter(zip(targets[rows].tolist(), codes[rows].tolist(), strict=True)).most_common()
        return {target: values[code] for (target, code), _ in reversed(pairs) if code != UNKNOWN}

    @cached_property
    def sources(self) -> np.ndarray:
        """A number for each clip's recording, the same in every corpus built from that file.

        Where several people speak in a recording, each clip is a source of its own.
        """
        names, recordings = self.coded("recording_id")
        numbers = np.array([int(name, 16) for name in names], np.uint64)[recordings]
        voices = np.bincount(np.unique(np.stack([recordings, self.speakers]), axis=1)[0])
        start_ms = (self.column("start").to_numpy() * 1000).astype(np.uint64)
        return (numbers + start_ms * (voices[recordings] > 1))[self.original]

    def frames(self, row: int, settings: Features) -> np.ndarray:
        shard = int(self._starts.searchsorted(row, "right")) - 1
        return self._shard_features(shard, settings)[row - self._starts[shard]]

    def cache_features(self, rows: np.ndarray, settings: Features) -> None:
        for shard in self._shards_of(rows):
            self._shard_features(shard, settings)

    def audio(self, rows: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
        """These clips' numbers and samples, in rising order."""
        wanted = set(rows.tolist())
        for shard in self._shards_of(rows):
            flacs = enumerate(shard_flacs(self.release, self.release.manifest.shards[shard]), self._starts[shard])
            yield from ((row, decode_flac(flac)[0]) for row, flac in flacs if row in wanted)

    def _shards_of(self, rows: np.ndarray) -> list[int]:
        return np.unique(self._starts.searchsorted(rows, "right") - 1).tolist()

    def _shard_features(self, shard: int, settings: Features) -> ShardFeatures:
        if (shard, settings) not in self._features:
            stored = ShardFeatures(self.release, self.release.manifest.shards[shard], settings)
            self._features[shard, settings] = stored
        return self._features[shard, settings]


@dataclass(frozen=True)
class Examples:
    """Some of a release's clips, with their features and the right answers."""

    clips: Clips
    features: Features
    all_targets: np.ndarray
    rows: np.ndarray

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[np.ndarray]:
        return (self.clips.frames(row, self.features) for row in self.rows)

    @property
    def targets(self) -> np.ndarray:
        return self.all_targets[self.rows]

    def lexicon(self) -> dict[int, str]:
        """The phonemes of each class that has any in Arabic; a foreign word stands in ⟨brackets⟩."""
        found = self.clips.commonest("phonemes", self.all_targets, self.rows)
        return {target: ipa for target, ipa in found.items() if ipa and "⟨" not in ipa}

    def only(self, rows: np.ndarray) -> "Examples":
        return Examples(self.clips, self.features, self.all_targets, rows)

    def sample(self, count: int, seed: int = 0) -> "Examples":
        return self.only(np.sort(np.random.default_rng(seed).permutation(self.rows)[:count]))

    def epoch(self, rng: np.random.Generator) -> np.ndarray:
        """The rows in random order, with one version of each clip: itself or one of its copies."""
        shuffled = rng.permutation(self.rows)
        return rng.permutation(shuffled[np.unique(self.clips.original[shuffled], return_index=True)[1]])
