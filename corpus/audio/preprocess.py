"""From a cut of a recording to a finished clip: mono, resampled, centred, denoised and at its loudness."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from corpus.audio import channels
from corpus.audio.cuts import find_cuts
from corpus.audio.decode import Decoder, excerpts
from corpus.audio.denoise import DENOISERS
from corpus.audio.loudness import set_loudness
from corpus.audio.samples import Samples, Span, fit_length, resample
from corpus.audio.scan import scan
from schemas.cuts import Cut, Target
from schemas.errors import Unusable
from schemas.processing import Audio


class Finished(NamedTuple):
    samples: Samples
    loudness_lufs: float
    denoised: bool


def preprocess(path: str | Path, settings: Audio) -> Samples:
    """A file as a build would publish it if it had a label."""
    found = scan(str(path), settings.vad)
    (outcome,) = find_cuts(found, (Target(None, "auto", described=True),), settings)
    if not outcome.cuts:
        raise Unusable(outcome.reason, outcome.detail)
    ((_, finished),) = finish_cuts(str(path), found.mix, outcome.cuts, settings)
    return finished.samples


def finish_cuts(
    path: str, mix: channels.Mix, cuts: Sequence[Cut], settings: Audio, on_block: Callable[[], None] = lambda: None
) -> Iterator[tuple[int, Finished]]:
    """Each cut's index and clip, from one pass over the recording.

    A clip is cut at the recording's own rate and resampled alone, so it is the same whatever is cut with it.
    """
    windows = sorted((_window(cut, settings), index) for index, cut in enumerate(cuts))
    position = windows[0][0][0]
    with Decoder(path) as decoder:
        mono = (channels.to_mono(block, mix) for block in decoder.blocks(position, on_block))
        for (window, index), sound in zip(windows, excerpts(mono, position, (w for w, _ in windows)), strict=True):
            yield index, _finish(sound, window[0], decoder.header.sample_rate, cuts[index], settings)


def _to_denoise(cut: Cut, settings: Audio) -> bool:
    if not cut.pauses or cut.snr_db is None or settings.denoise == "never":
        return False
    return settings.denoise == "always" or cut.snr_db < settings.clean_snr_db


def _window(cut: Cut, settings: Audio) -> Span:
    """What has to be read: the clip, and the pauses that its noise is estimated from."""
    if not _to_denoise(cut, settings):
        return cut.start, cut.end
    return min(cut.start, cut.pauses[0][0]), max(cut.end, cut.pauses[-1][1])


def _finish(sound: Samples, offset: int, source_rate: int, cut: Cut, settings: Audio) -> Finished:
    rate = settings.sample_rate
    sound = sound - sound[cut.start - offset : cut.end - offset].mean()
    sound = resample(sound, source_rate, rate)

    def part(start: int, end: int) -> Samples:
        first = round((start - offset) * rate / source_rate)
        return fit_length(sound[first:], max(1, round((end - start) * rate / source_rate)))

    clip = part(cut.start, cut.end)
    denoised = _to_denoise(cut, settings)
    if denoised:
        clip = DENOISERS[settings.denoiser](clip, [part(*pause) for pause in cut.pauses], rate)
    return Finished(*set_loudness(clip, rate, settings.loudness_lufs, settings.peak_dbfs, cut.amplify), denoised)
