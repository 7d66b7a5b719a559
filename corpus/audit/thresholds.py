"""Each clip's measurements, and the recipe's thresholds on them."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from corpus.files import replacing
from corpus.release.folder import CorpusFolder
from schemas.cuts import Cut
from schemas.quality import Thresholds

_LETTERS_PER_DIGIT = 4  # as a number is said
_FEWEST_LETTERS, _FEWEST_SECONDS = 12, 4  # a lone word may be clipped short or drawn out, and has no rate


class Measured(NamedTuple):
    """None is not measurable."""

    snr_db: float | None
    clipped_share: float | None = None
    bandwidth_hz: float | None = None
    band_share: float | None = None
    speech_share: float | None = None
    edge_db: float | None = None
    letters_per_second: float | None = None


class Breach(NamedTuple):
    reason: str
    detail: str
    severity: float  # from 0, at the threshold, towards 1


# The reason, how a value reads, and how far past the threshold counts as far.
_RULES = {
    "min_snr_db": ("noisy", "its SNR is {:.0f} dB", 10),
    "max_clipped_share": ("clipped", "{:.1%} of its samples are clipped", 0.05),
    "min_bandwidth_hz": ("narrow_band", "it holds no sound above {:,.0f} Hz", 2000),
    "min_band_share": ("narrow_band", "it fills {:.0%} of the band that its sample rate allows", 0.3),
    "min_speech_share": ("little_speech", "{:.0%} of it is speech", 0.2),
    "max_edge_db": ("cut_off", "it starts or ends at {:+.1f} dB against its speech, so a word may be cut", 10),
    "min_letters_per_second": ("too_slow", "its text has only {:.1f} letters for each second of speech", 0.5),
    "max_letters_per_second": ("too_fast", "its text has {:.0f} letters for each second of speech", 10),
}


def measured(cut: Cut, text: str | None, source_rate: int, release_rate: int) -> Measured:
    found = cut.measures
    if found is None:
        return Measured(cut.snr_db)
    band_share = min(2 * found.bandwidth_hz / min(source_rate, release_rate), 1)
    if found.start_db is None or found.end_db is None:
        return Measured(cut.snr_db, found.clipped_share, found.bandwidth_hz, band_share)
    seconds = max(sum(end - start for start, end in found.speech), 1) / source_rate
    letters = _letters(text) if text else 0
    has_rate = letters >= _FEWEST_LETTERS or (letters and seconds >= _FEWEST_SECONDS)
    return Measured(
        cut.snr_db,
        found.clipped_share,
        found.bandwidth_hz,
        band_share,
        seconds * source_rate / (cut.end - cut.start),
        max(found.start_db, found.end_db),
        letters / seconds if has_rate else None,
    )


@lru_cache(4096)
def _letters(text: str) -> int:
    return sum(map(str.isalpha, text)) - text.count("ـ") + _LETTERS_PER_DIGIT * sum(map(str.isdigit, text))


def breaches(clips: Sequence[Measured], thresholds: Thresholds, section: str) -> Iterator[tuple[int, Breach]]:
    """The index of each clip that is past a threshold, once for each."""
    for name, bound in thresholds:
        if bound is not None:
            reason, reading, far = _RULES[name]
            column, sign = Measured._fields.index(name[4:]), 1 if name.startswith("max") else -1
            for index, clip in enumerate(clips):
                if (value := clip[column]) is not None and (past := sign * (value - bound)) > 0:
                    detail = f"{reading.format(value)} (quality.{section}.{name} is {bound:g})"
                    yield index, Breach(reason, detail, past / (past + far))


def measurements_path(folder: CorpusFolder) -> Path:
    return folder.private / "reports" / "quality.parquet"


def save_measurements(folder: CorpusFolder, ids: Sequence[str], clips: Sequence[Measured]) -> None:
    schema = pa.schema([("id", pa.string()), *((name, pa.float32()) for name in Measured._fields)])
    columns = list(zip(*clips, strict=True)) or [()] * len(Measured._fields)
    with replacing(measurements_path(folder), durable=False) as scratch:
        pq.write_table(pa.table([ids, *columns], schema=schema), scratch)


def load_measurements(folder: CorpusFolder) -> dict[str, Measured]:
    """By clip id. There are none between a `forget` and the next build."""
    try:
        with pq.ParquetFile(measurements_path(folder)) as file:
            ids, *columns = file.read(use_threads=False).to_pydict().values()
    except (FileNotFoundError, pa.ArrowException):
        return {}
    return dict(zip(ids, map(Measured, *columns), strict=True))
