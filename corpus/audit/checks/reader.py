"""Passing a version's sound through a function, and remembering what it gave."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from corpus.audit.edition import Edition, Published
from corpus.pipeline.batches import Progress
from corpus.pipeline.keys import key_of
from corpus.pipeline.store import Store

Result = TypeVar("Result")
Item = tuple[Published, ...]  # a clip alone, or clips to compare


@dataclass(frozen=True)
class ClipReader:
    edition: Edition
    store: Store
    progress: Progress

    def remembered(
        self,
        step: str,
        version: str,
        items: Sequence[Item],
        listen: Callable[..., Iterable[Result]],
        result_type: type[Result],
        *,
        batch_seconds: float = 300,
        first_seconds: float | None = None,
    ) -> list[Result]:
        """Each item's result. Only sound that this `version` has not heard is listened to, even after an interruption.

        `listen` is given a list of sounds for each place in the items, each sound cut to its `first_seconds`.
        """
        table = self.store.table(step, result_type)
        keys = [key_of(version, first_seconds, [self._digests[clip.id] for clip in item]) for item in items]
        missing = {key: item for key, item in zip(keys, items, strict=True) if key not in table}
        done = len(items) - len(missing)
        for batch in _batches(missing, batch_seconds):
            needed = {clip.id: clip for item in batch.values() for clip in item}
            sounds = {clip.id: sound for clip, sound in self.edition.sounds(needed.values(), first_seconds)}
            results = listen(*([sounds[clip.id] for clip in place] for place in zip(*batch.values(), strict=True)))
            table.put(dict(zip(batch, results, strict=True)))
            self.progress(step, done := done + len(batch), len(items))
            del sounds, results  # or two batches would be held while the next is read
        table.keep_only(set(keys))
        return [table[key] for key in keys]

    @cached_property
    def _digests(self) -> dict[str, bytes]:
        return {clip.id: hashlib.sha256(flac).digest() for clip, flac in self.edition.flacs(self.edition.clips)}


def _batches(items: dict[str, Item], most_seconds: float) -> Iterator[dict[str, Item]]:
    """In the order in which they are stored. Counted in seconds, since a clip that is kept whole may last hours."""
    batch, seconds = {}, 0.0
    for key, item in sorted(items.items(), key=lambda pair: pair[1][0].location):
        batch[key] = item
        if (seconds := seconds + sum(clip.duration for clip in item)) >= most_seconds:
            yield batch
            batch, seconds = {}, 0.0
    if batch:
        yield batch
