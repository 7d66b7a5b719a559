"""The SHA-256 of each source file, read again only if the file system says that it changed."""

import hashlib
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Self

from msgspec import Struct

from corpus.files import sha256_of
from corpus.pipeline.batches import Progress
from corpus.pipeline.store import Store
from schemas.errors import Unusable

_THREADS = 4
_CHUNK = 256


class Stamp(Struct, frozen=True, gc=False, array_like=True):
    size: int
    modified_ns: int
    changed_ns: int  # unlike the modification time, no program can set it back

    @classmethod
    def of(cls, path: str) -> Self:
        status = os.stat(path)  # noqa: PTH116 (a Path for each of a million files is slow)
        return cls(status.st_size, status.st_mtime_ns, status.st_ctime_ns)


class Content(Struct, frozen=True, gc=False, array_like=True):
    stamp: Stamp
    sha256: str

    @property
    def recording_id(self) -> str:
        return self.sha256[:16]

    def confirm(self, path: str) -> None:
        """Work done on a file that was being written must not be kept under its earlier content."""
        if Stamp.of(path) != self.stamp and sha256_of(path) != self.sha256:
            raise Unusable("changed", "the file changed during the build; the next build will take it")


def path_key(path: str) -> str:
    """Paths may hold names, so the cache has only their digests."""
    return hashlib.sha256(os.fsencode(path)).hexdigest()[:32]


def read_contents(paths: Sequence[str], store: Store, progress: Progress) -> dict[str, Content | Unusable]:
    known = store.table("content", Content)
    keys = {path: path_key(path) for path in paths}
    unique = list(keys)

    def content(path: str) -> Content | Unusable:
        try:
            stamp, earlier = Stamp.of(path), known.get(keys[path])
            return earlier if earlier and earlier.stamp == stamp else Content(stamp, sha256_of(path))
        except OSError as error:
            return Unusable("unreadable", error.strerror or str(error))

    chunks = [unique[first : first + _CHUNK] for first in range(0, len(unique), _CHUNK)]
    contents: dict[str, Content | Unusable] = {}
    fresh: dict[str, Content] = {}
    threads = ThreadPoolExecutor(_THREADS)
    try:
        for found in threads.map(lambda chunk: {path: content(path) for path in chunk}, chunks):
            contents |= found
            new = {keys[p]: c for p, c in found.items() if isinstance(c, Content) and c is not known.get(keys[p])}
            fresh |= new
            if new:
                progress("read", len(contents), len(unique))
            if len(fresh) > 20 * _CHUNK or sum(c.stamp.size for c in new.values()) > 2**30:
                known.put(fresh)
                fresh = {}
    finally:
        threads.shutdown(cancel_futures=True)
    known.put(fresh)
    known.keep_only(set(keys.values()))
    return contents
