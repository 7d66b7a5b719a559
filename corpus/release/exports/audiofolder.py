"""The layout that `datasets.load_dataset("audiofolder", data_dir=...)` reads."""

import pyarrow as pa
import pyarrow.parquet as pq

from corpus.release.exports.clips import ClipSet
from schemas.tables import release_schema


def write(clip_set: ClipSet) -> None:
    # Parquet, since the splits must agree on each column's type, also where one of them has no value in it.
    fields = [field for field in release_schema(clip_set.manifest) if field.name != "audio"]
    fields = [field.with_type(pa.string()) if field.name == "label" else field for field in fields]
    schema = pa.schema([pa.field("file_name", pa.string()), *fields])
    rows = [clip.row | {"file_name": clip.file} for clip in clip_set.clips]
    pq.write_table(pa.Table.from_pylist(rows, schema), clip_set.folder / "metadata.parquet")
