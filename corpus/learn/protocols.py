"""The ways of dividing a release into what is trained on and what is scored, and what each lets leak."""

from dataclasses import dataclass

import numpy as np

from corpus.learn.clips import UNKNOWN, Clips
from schemas.errors import AswatError
from schemas.experiment import Protocol


@dataclass(frozen=True)
class Fold:
    train: np.ndarray
    validation: np.ndarray
    test: np.ndarray

    @property
    def held_out(self) -> np.ndarray:
        return self.test if len(self.test) else self.validation


def divide(clips: Clips, targets: np.ndarray, protocol: Protocol, seed: int) -> list[Fold]:
    """The folds of a run: one, except in cross-validation. Clips with no target take no part."""
    rng = np.random.default_rng(seed)
    usable = (targets != UNKNOWN) & (protocol.copies | ~clips.is_copy)
    originals = usable & ~clips.is_copy
    splits = [originals & clips.in_split(split) for split in ("train", "validation", "test")]
    pool = splits[0] if protocol.pool == "train" else originals

    def fold(train: np.ndarray, validation: np.ndarray, test: np.ndarray) -> Fold:
        """From masks of originals. Copies follow their original into training, and are never scored."""
        return Fold(*map(np.flatnonzero, (usable & train[clips.original], validation, test)))

    match protocol.name:
        case "release":
            return [fold(*splits)]
        case "few_speakers":
            chosen = rng.permutation(_speakers(clips, splits[0], protocol.speakers, protocol))[: protocol.speakers]
            return [fold(splits[0] & np.isin(clips.speakers, chosen), *splits[1:])]
        case "cross_validation":
            speakers = rng.permutation(_speakers(clips, originals, protocol.folds, protocol))
            groups = [originals & np.isin(clips.speakers, speakers[k :: protocol.folds]) for k in range(protocol.folds)]
            known = originals & (clips.speakers != UNKNOWN)
            return [fold(known & ~groups[k - 1] & ~test, groups[k - 1], test) for k, test in enumerate(groups)]
        case "unseen_text":
            parts = _at_random(np.isin(np.arange(targets.max() + 1), targets[pool]), protocol, rng)
            return [fold(*(pool & part[targets] for part in parts))]
        case "multi_speaker":
            _speakers(clips, pool, 1, protocol)
            return [fold(_takes(clips, targets, pool, protocol.takes, rng), np.zeros_like(pool), pool)]
        case "random":
            return [fold(*_at_random(pool, protocol, rng))]
        case "random_after_augmentation":
            if not (usable & clips.is_copy).any():
                raise AswatError("random_after_augmentation needs a release with augmented copies")
            return [Fold(*map(np.flatnonzero, _at_random(usable & pool[clips.original], protocol, rng)))]


def leak(clips: Clips, trained_sources: np.ndarray, scored: np.ndarray) -> str | None:
    """In what way the scored clips are not new to a model. It is measured, whatever the protocol is called."""
    heard = np.isin(clips.sources, trained_sources)
    speakers = clips.speakers[scored]
    if share := heard[scored].mean():
        return f"{_percent(share)} of the scored clips come from recordings that were trained on"
    if share := np.isin(speakers, clips.speakers[heard & (clips.speakers != UNKNOWN)]).mean():
        return f"{_percent(share)} of the scored clips are by speakers who were trained on"
    if share := (speakers == UNKNOWN).mean():
        return f"{_percent(share)} of the scored clips name no speaker, so their voices may have been trained on"
    return None


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.01 else "under 1%"


def _speakers(clips: Clips, among: np.ndarray, needed: int, protocol: Protocol) -> np.ndarray:
    found = np.setdiff1d(clips.speakers[among], [UNKNOWN])
    if len(found) < needed:
        raise AswatError(f"{protocol.name} needs {needed} known speakers to draw from, and finds {len(found)}")
    return found


def _takes(clips: Clips, targets: np.ndarray, pool: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """A mask of `count` clips of each class by each speaker."""
    chosen = np.zeros_like(pool)
    for _ in range(count):
        rows = rng.permutation(np.flatnonzero(pool & ~chosen))
        chosen[rows[np.unique(np.stack([clips.speakers[rows], targets[rows]]), axis=1, return_index=True)[1]]] = True
    return chosen


def _at_random(pool: np.ndarray, protocol: Protocol, rng: np.random.Generator) -> list[np.ndarray]:
    rows = rng.permutation(np.flatnonzero(pool))
    ends = [round(share * len(rows)) for share in (1 - protocol.validation - protocol.test, 1 - protocol.test)]
    return [np.isin(np.arange(len(pool)), part) for part in np.split(rows, ends)]
