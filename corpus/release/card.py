"""README.md of a release: the YAML that `datasets` loads it by, and a description for people."""

import hashlib
import re
from collections import Counter
from pathlib import Path
from typing import Any

import jinja2
import yaml

from corpus.release.reader import Release
from corpus.release.shards import shard_prefix
from schemas.manifest import Manifest
from schemas.tables import card_features, release_schema

_TALLIED = ("dialect", "gender", "age_group", "condition", "environment", "device", "subset")
_ORIGINS = ("text_source", "diacritics_source", "speaker_source")
_MOST_LABELS_SHOWN = 100


def render_card(release: Release) -> str:
    manifest = release.manifest
    columns = ["duration", "speaker_id", "denoised", *_TALLIED, *_ORIGINS, *(["label"] if manifest.labels else [])]
    values = release.table(columns).to_pydict() if manifest.shards else {name: [] for name in columns}
    per_label = Counter(values.get("label", ()))
    environment = jinja2.Environment(
        finalize=_as_text, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    body = environment.from_string((Path(__file__).parent / "card.md.jinja").read_text("utf-8")).render(
        manifest=manifest,
        clips=len(values["duration"]),
        hours=sum(values["duration"]) / 3600,
        speakers=len(set(values["speaker_id"]) - {None}),
        unattributed=values["speaker_id"].count(None),
        denoised=values["denoised"].count(True),
        tallies={name: _tally(values, name) for name in _TALLIED if any(values[name])},
        origins={name: Counter(filter(None, values[name])).most_common() for name in _ORIGINS if any(values[name])},
        labels=[(index, name, per_label[index]) for index, name in enumerate(manifest.labels[:_MOST_LABELS_SHOWN])],
        settings=_Verbatim(yaml.safe_dump(manifest.settings, sort_keys=False, default_flow_style=None)),
    )
    header = yaml.safe_dump(_metadata(manifest, any(values["text_source"])), sort_keys=False, allow_unicode=True)
    return f"---\n{header}---\n\n{body}"


def _metadata(manifest: Manifest, transcribed: bool) -> dict[str, Any]:
    # `datasets` keys its cache on the folder's name and this YAML, and every newest release is called "latest".
    identity = repr((manifest.labels, [(shard.path, shard.sha256) for shard in manifest.shards]))
    content = f"Content {hashlib.sha256(identity.encode()).hexdigest()[:32]}"
    tasks = ["automatic-speech-recognition"] * transcribed + ["audio-classification"] * bool(manifest.labels)
    configs = {"default": (False, True), "original": (False,)}
    held = {(shard.split, shard.augmented) for shard in manifest.shards}
    schema = release_schema(manifest)
    return {
        "pretty_name": manifest.name,
        "language": ["ar"],
        **({"license": manifest.license} if manifest.license else {}),
        **({"task_categories": tasks} if tasks else {}),
        "tags": ["audio", "speech", "arabic", "aswat"],
        "configs": [
            {
                "config_name": name,
                **({"default": True} if name == "default" else {}),
                "description": content,
                "data_files": [
                    {
                        "split": split,
                        "path": [f"{shard_prefix(split, kind)}*.parquet" for kind in kinds if (split, kind) in held],
                    }
                    for split in manifest.splits
                ],
            }
            for name, kinds in configs.items()
        ],
        "dataset_info": [
            {"config_name": name, "features": card_features(schema, manifest.sample_rate, manifest.labels)}
            for name in configs
        ],
    }


def _tally(values: dict[str, list[Any]], column: str) -> list[tuple[str, int, float, int]]:
    """Each value with its clips, hours and speakers."""
    groups: dict[str, list[int]] = {}
    for index, value in enumerate(values[column]):
        groups.setdefault(value or "unknown", []).append(index)
    return [
        (
            value,
            len(rows),
            sum(values["duration"][row] for row in rows) / 3600,
            len({values["speaker_id"][row] for row in rows} - {None}),
        )
        for value, rows in sorted(groups.items(), key=lambda group: (-len(group[1]), group[0]))
    ]


class _Verbatim(str):
    """Our own text, in a code block."""


def _as_text(value: object) -> object:
    """Whatever a user typed is shown as typed, and never read as Markdown or HTML."""
    if not isinstance(value, str) or isinstance(value, _Verbatim):
        return value
    return re.sub(r"[<>&\[\]`|*\\#]|(?<![^\W_])_", lambda match: f"&#{ord(match[0])};", " ".join(value.split()))
