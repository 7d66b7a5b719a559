"""Audio embedded in Parquet, as Hugging Face datasets store it, laid out as files with a sheet."""

import io
import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from corpus.ingest.names import AUDIO, suffix_of
from corpus.ingest.sheets.headers import field_of
from corpus.ingest.sources.archives import Member
from schemas.errors import AswatError

if TYPE_CHECKING:
    import pyarrow.parquet as pq

ROWS_FILE = "rows.jsonl"
# These place a clip in a file that it has already been cut from.
_SPENT_FIELDS = ("path", "start", "end", "offset", "channel")


def open_parquet(path: Path) -> "pq.ParquetFile":
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        return pq.ParquetFile(path)
    except pa.ArrowException as error:
        raise AswatError(f"{path} is not a readable Parquet file: {error}") from error


def audio_column(path: Path) -> str | None:
    """The column that holds the sound itself, and not just its path."""
    import pyarrow as pa

    with open_parquet(path) as file:
        for column in file.schema_arrow:
            if pa.types.is_struct(column.type) and column.type.get_field_index("bytes") >= 0:
                if _features(file).get(column.name, {}).get("_type", "Audio") != "Audio":
                    continue
                batches = file.iter_batches(8, columns=[column.name], use_threads=False)
                if any(batch[0].field("bytes").null_count < len(batch) for batch in batches):
                    return str(column.name)
            elif column.type in (pa.binary(), pa.large_binary()) and field_of(column.name) == "path":
                return str(column.name)
    return None


def parquet_records(path: Path) -> Iterator[dict[str, Any]]:
    """The rows, with class labels by name."""
    with open_parquet(path) as file:
        classes = {name: feature["names"] for name, feature in _features(file).items() if "names" in feature}
        for batch in file.iter_batches(64, use_threads=False):
            for record in batch.to_pylist():
                for name in classes.keys() & record.keys():
                    record[name] = classes[name][record[name]] if record[name] in range(len(classes[name])) else None
                yield record


def embedded_members(path: Path, column: str) -> Iterator[Member]:
    lines = []
    for number, record in enumerate(parquet_records(path), 1):
        if record.get("parent_id") and record.get("augmentation"):  # an Aswat release's copy of another row
            continue
        audio = record.pop(column)
        audio = audio if isinstance(audio, dict) else {"bytes": audio}
        suffix = suffix_of(audio.get("path") or "")
        name = f"row-{number:06}{suffix if suffix in AUDIO else '.wav'}"
        content = audio["bytes"] or b""
        yield Member(name, len(content), partial(io.BytesIO, content))
        kept = {key: value for key, value in record.items() if field_of(key) not in _SPENT_FIELDS}
        cells = {key: value for key, value in kept.items() if not isinstance(value, bytes | list | dict)}
        lines.append(json.dumps({"path": name, **cells}, ensure_ascii=False, default=str) + "\n")
    yield Member(ROWS_FILE, None, partial(io.BytesIO, "".join(lines).encode()))


def _features(file: "pq.ParquetFile") -> dict[str, dict[str, Any]]:
    described = json.loads((file.schema_arrow.metadata or {}).get(b"huggingface", "{}"))
    return {name: value for name, value in described.get("info", {}).get("features", {}).items() if "_type" in value}
