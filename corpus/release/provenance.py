"""private/provenance/vN.parquet: the file and the speaker that each original clip of a version came from."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from corpus.files import replacing
from schemas.errors import AswatError
from schemas.register import Stretch


class Origin(NamedTuple):
    id: str
    source: str
    path: bytes  # a file name need not be valid text
    recording_id: str
    channel: int | None
    start: float
    end: float
    split: str
    pseudonym: str | None
    speaker: str | None
    extra: list[tuple[str, str]]
    draft: str | None = None  # a model's text that nobody has confirmed, whether or not the release shows it
    draft_confidence: float | None = None
    speaker_guessed: bool = False

    @property
    def stretch(self) -> Stretch:
        return Stretch(self.recording_id, self.channel, self.start, self.end)


def write_provenance(path: Path, origins: Iterable[Origin]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    from schemas.tables import PROVENANCE

    columns = list(zip(*origins, strict=True)) or [()] * len(PROVENANCE)
    with replacing(path) as scratch:
        pq.write_table(pa.table(columns, schema=PROVENANCE), scratch, compression="zstd")


def read_provenance(path: Path) -> list[Origin]:
    import pyarrow.parquet as pq

    if not path.exists():
        raise AswatError(f"{path} is missing; restore it from a backup")
    with pq.ParquetFile(path) as file:
        return list(map(Origin, *file.read(list(Origin._fields), use_threads=False).to_pydict().values()))
