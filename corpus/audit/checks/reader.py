"""Passing a version's clips through a function, with progress; and remembering what a model made of them."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from corpus.audio.samples import Samples
from corpus.audit.edition import Edition, Published, decoded
from corpus.pipeline.batches import Progress
from corpus.pipeline.store import Store

Result = TypeVar("Result")
_BATCH = 64


@dataclass(frozen=True)
class ClipReader:
    edition: Edition
    store: Store
    progress: Progress

    def sounds(self, step: str, clips: Sequence[Published]) -> Iterator[tuple[Published, Samples]]:
        for done, pair in enumerate(self.edition.sounds(clips), 1):
            yield pair
            if done % _BATCH == 0 or done == len(clips):
                self.progress(step, done, len(clips))

    def remembered(
        self,
        step: str,
        model: str,
        clips: Sequence[Published],
        listen: Callable[[list[Samples]], list[Result]],
        result_type: type[Result],
    ) -> list[Result]:
        """Each clip's result. Only sound that this model has not heard is listened to, even after an interruption."""
        table = self.store.table(step, result_type)
        keys: dict[str, str] = {}
        flacs = self.edition.flacs(clips)
        while batch := list(islice(flacs, _BATCH)):
            keys.update((clip.id, hashlib.sha256(model.encode() + flac).hexdigest()[:32]) for clip, flac in batch)
            if new := {keys[clip.id]: decoded(flac) for clip, flac in batch if keys[clip.id] not in table}:
                table.put(dict(zip(new, listen(list(new.values())), strict=True)))
            self.progress(step, len(keys), len(clips))
        table.keep_only(set(keys.values()))
        return [table[keys[clip.id]] for clip in clips]
