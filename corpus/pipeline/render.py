"""The render step: cut, denoise, level, augment and encode the clips whose audio no file holds yet."""

from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from corpus.pipeline.batches import Batches
from corpus.pipeline.clips import Clip
from corpus.pipeline.contents import Content
from corpus.pipeline.keys import analysis_version, copies_version, key_of
from corpus.pipeline.ledger import Ledger
from corpus.pipeline.sound_index import Sound, SoundIndex
from corpus.pipeline.worker import Watched
from schemas.cuts import Cut
from schemas.errors import Unusable
from schemas.processing import Audio, Augmentation

if TYPE_CHECKING:
    from corpus.pipeline.parts import PartWriter

_FINISHING = {"sample_rate", "denoise", "denoiser", "clean_snr_db", "loudness_lufs", "peak_dbfs"}
_COST_OF_COPIES = 4  # against the original's 1
_LEAST_COST, _MOST_COST = 150, 6000


class SoundKeys(NamedTuple):
    original: str | None
    copies: str | None


class Request(NamedTuple):
    """Clips of one take, which are rendered in one pass over it."""

    path: str
    content: Content
    mix: tuple[float, ...]
    ids: list[str]
    cuts: list[Cut]
    keys: list[SoundKeys]  # None for what is not wanted


class Rendered(NamedTuple):
    parts: dict[Path, list[Sound]]
    refusals: dict[str, Unusable]  # by clip id


@dataclass(frozen=True)
class Render:
    settings: Audio
    augmentation: Augmentation | None
    folder: Path

    def __call__(self, requests: Watched[Request]) -> Rendered:
        from corpus.pipeline.parts import PartWriter

        originals, copies = PartWriter(self.folder), PartWriter(self.folder)
        refusals: dict[str, Unusable] = {}
        for request in requests:
            counts = len(originals.sounds), len(copies.sounds)
            try:
                self._render(request, originals, copies, requests)
                request.content.confirm(request.path)
            except Unusable as refusal:
                del originals.sounds[counts[0] :], copies.sounds[counts[1] :]
                refusals |= dict.fromkeys(request.ids, refusal)
        originals.close()
        copies.close()
        return Rendered({part.path: part.sounds for part in (originals, copies) if part.sounds}, refusals)

    def _render(self, request: Request, originals: "PartWriter", copies: "PartWriter", watch: Watched[Request]) -> None:
        from corpus.audio.encoded import encoded, encoded_copies
        from corpus.audio.preprocess import finish_cuts

        for index, clip in finish_cuts(request.path, request.mix, request.cuts, self.settings, watch.pulse):
            clip_id, keys, amplify = request.ids[index], request.keys[index], request.cuts[index].amplify
            if keys.original:
                originals.add(keys.original, [encoded(clip_id, clip, self.settings.sample_rate)])
            if keys.copies and self.augmentation:
                copies.add(keys.copies, encoded_copies(clip_id, clip, amplify, self.settings, self.augmentation))


def render(
    clips: list[Clip],
    settings: Audio,
    augmentation: Augmentation | None,
    index: SoundIndex,
    batches: Batches,
    ledger: Ledger,
) -> list[tuple[Clip, SoundKeys]]:
    """The clips whose audio the index now has, each with its keys there."""
    finishing = key_of(analysis_version(), settings.model_dump(include=_FINISHING))
    copying = augmentation and key_of(
        copies_version(augmentation.settings), augmentation.published(), augmentation.seed
    )
    keyed = []
    for clip in clips:
        original = key_of(finishing, clip.take.content.sha256, clip.id, clip.mix, clip.cut)
        keyed.append(
            (clip, SoundKeys(original, key_of(original, copying) if copying and clip.split == "train" else None))
        )

    wanted = ((clip, SoundKeys(*(key if key and key not in index else None for key in keys))) for clip, keys in keyed)
    missing = [(clip, keys) for clip, keys in wanted if any(keys)]
    requests, costs = _requests(missing, batches.workers)
    work = Render(settings, augmentation, index.waiting)
    refusals: dict[str, Unusable] = {}
    for rendered, faults in batches.run("render", work, requests, costs, _LEAST_COST, _MOST_COST):
        for path, sounds in rendered.parts.items():
            index.add(path, sounds)
        refusals |= rendered.refusals | {clip_id: fault for request, fault in faults for clip_id in request.ids}
    for clip, _ in missing:
        if clip.id in refusals:
            ledger.drop(clip.source, refusals[clip.id].reason, refusals[clip.id].detail, clip.part)
    return [(clip, keys) for clip, keys in keyed if clip.id not in refusals]


def _requests(missing: list[tuple[Clip, SoundKeys]], workers: int) -> tuple[list[Request], list[float]]:
    def cost(clip: Clip, keys: SoundKeys) -> float:
        return clip.seconds * (1 + _COST_OF_COPIES * bool(keys.copies))

    # Most formats are decoded from their start, so a recording is shared out only if it would keep the others waiting.
    most = max(sum(cost(*pair) for pair in missing) / workers, _LEAST_COST)
    requests: list[Request] = []
    costs: list[float] = []
    for _, pairs in groupby(missing, lambda pair: (pair[0].recording_id, pair[0].take.channel)):
        for number, (clip, keys) in enumerate(pairs):
            if not number or costs[-1] >= most:
                requests.append(Request(clip.take.recording.path, clip.take.content, clip.mix, [], [], []))
                costs.append(0.5)
            requests[-1].ids.append(clip.id)
            requests[-1].cuts.append(clip.cut)
            requests[-1].keys.append(keys)
            costs[-1] += cost(clip, keys)
    return requests, costs
