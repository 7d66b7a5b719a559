"""The index of rendered audio: which Parquet file holds which clip.

The last release's shards are the audio cache. Newly rendered parts, and the shards of a build that did not finish,
wait in the cache folder until a release has them.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple, Self

from msgspec import Struct
from msgspec.structs import replace

from corpus.files import sha256_of
from corpus.pipeline.store import Store
from corpus.release.reader import Release
from schemas.manifest import Shard


class Sound(Struct, frozen=True, gc=False, array_like=True):
    """The consecutive rows of one clip, or of all its copies."""

    key: str  # of the work that made them
    digest: str  # of the rows themselves
    first_row: int
    rows: int
    size: int  # in bytes
    entry: str = ""  # in a shard: a digest of the rows with their metadata


class Holding(Struct, frozen=True):
    size: int
    modified_ns: int
    sounds: list[Sound]
    shard: str | None = None  # a Shard as JSON, if the file is one

    @classmethod
    def of(cls, path: Path, sounds: list[Sound], shard: Shard | None) -> Self:
        status = path.stat()
        return cls(status.st_size, status.st_mtime_ns, sounds, shard.model_dump_json() if shard else None)


def in_sequence(sounds: Sequence[Sound]) -> list[Sound]:
    """Where each lies in a file of just these."""
    starts = accumulate((sound.rows for sound in sounds), initial=0)
    return [replace(sound, first_row=start) for sound, start in zip(sounds, starts, strict=False)]


class Located(NamedTuple):
    path: str
    sound: Sound


class SoundIndex:
    def __init__(self, store: Store, cache: Path, last: Release | None) -> None:
        self.waiting = cache / "audio"
        self.waiting.mkdir(exist_ok=True)
        self._holdings = store.table("holding", Holding)
        self._paths: dict[str, Path] = {}
        self._located: dict[str, Located] = {}
        self.released = intact_shards(last, self._holdings) if last else {}
        waiting = [path for path in self.waiting.iterdir() if _is_as_recorded(path, self._holdings.get(path.name))]
        for path in [*waiting, *self.released.values()]:
            if path.name in self._holdings:
                self._note(path)

    def __contains__(self, key: str) -> bool:
        return key in self._located

    def __getitem__(self, key: str) -> Located:
        return self._located[key]

    def add(self, path: Path, sounds: list[Sound], shard: Shard | None = None) -> None:
        holding = Holding.of(path, sounds, shard)
        if holding != self._holdings.get(path.name):
            self._holdings.put({path.name: holding})
        earlier = {self._located[sound.key].path for sound in sounds if sound.key in self._located}
        self._note(path)
        for other in earlier:
            self._delete_if_packed(other)

    def shards(self) -> Iterator[tuple[Shard, Path, list[Sound]]]:
        """Every shard that can be used as it is."""
        for name, path in self._paths.items():
            if shard := self._holdings[name].shard:
                yield Shard.model_validate_json(shard), path, self._holdings[name].sounds

    def tidy(self, wanted: Collection[str], released: Collection[str]) -> None:
        """Keep the files of these names, and no second link to those that a release has."""
        self._holdings.keep_only(wanted)
        for path in self.waiting.iterdir():
            if path.name not in wanted or path.name in released:
                path.unlink()

    def _delete_if_packed(self, path: str) -> None:
        """A part goes as soon as shards have all of it, so that a build does not need room for its audio twice."""
        name = Path(path).name
        holding = self._holdings[name]
        if not holding.shard and all(self._located[sound.key].path != path for sound in holding.sounds):
            self._paths.pop(name).unlink()

    def _note(self, path: Path) -> None:
        self._paths[path.name] = path
        name, sounds = str(path), self._holdings[path.name].sounds
        self._located.update((sound.key, Located(name, sound)) for sound in sounds)


def intact_shards(release: Release, holdings: Mapping[str, Holding]) -> dict[Shard, Path]:
    """A damaged shard must not be handed on to the next version. Only one that was touched is read again."""
    paths = {shard: release.folder / shard.path for shard in release.manifest.shards}
    return {
        shard: path
        for shard, path in paths.items()
        if _is_as_recorded(path, holdings.get(path.name)) or (path.is_file() and sha256_of(path) == shard.sha256)
    }


def _is_as_recorded(path: Path, holding: Holding | None) -> bool:
    if holding is None or not path.is_file():
        return False
    status = path.stat()
    return (status.st_size, status.st_mtime_ns) == (holding.size, holding.modified_ns)
