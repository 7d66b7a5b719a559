"""The name that keeps a source's speakers apart from other sources'.

Pseudonyms and splits hang on it, so a source keeps its name when it is moved, renamed or joined by a namesake.
"""

import hashlib
import heapq
import re
import zlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import msgspec

from corpus.files import write_whole
from corpus.ingest.names import composed
from corpus.ingest.sources.listing import Listing
from corpus.ingest.sources.remote import is_url, public_url
from schemas.sources import Source


class _Known(msgspec.Struct):
    place: list[str]
    witnesses: set[str]  # checksums of the start of a few of its files


def name_scopes(sources: Sequence[Source], listings: Sequence[Listing], out: Path) -> list[str]:
    record = out / "private" / "source-names.json"
    known = msgspec.json.decode(record.read_bytes(), type=dict[str, _Known]) if record.exists() else {}
    places = [_place(source) for source in sources]
    witnesses = {place: _witnesses(listing) for place, listing in zip(places, listings, strict=True)}
    names = {place: composed(source.name) for place, source in zip(places, sources, strict=True) if source.name}
    for recognises in (
        lambda place, old: old.witnesses & witnesses[place] and tuple(old.place) == place,
        lambda place, old: old.witnesses & witnesses[place] and tuple(old.place) not in places,
        lambda place, old: tuple(old.place) == place,
    ):
        for place in sorted(set(places) - names.keys()):
            free = (name for name in known if name not in names.values())
            if name := next((name for name in free if recognises(place, known[name])), None):
                names[place] = name
    new = sorted(set(places) - names.keys())
    taken = {*names.values(), *known}
    endings = Counter(place[-n:] for place in new for n in range(1, len(place) + 1))
    for place in new:
        unique = ["/".join(place[-n:]) for n in range(1, len(place) + 1) if endings[place[-n:]] == 1]
        numbered = (f"{place[-1]}-{number}" for number in range(2, len(taken) + 3))
        names[place] = next(name for name in (*unique, *numbered) if name not in taken)
        taken.add(names[place])
    updated = known | {name: _Known(list(place), witnesses[place]) for place, name in names.items()}
    if updated != known:
        write_whole(record, msgspec.json.encode(updated, order="sorted"))
    return [
        composed(source.name) if source.name else names[place] for source, place in zip(sources, places, strict=True)
    ]


def _place(source: Source) -> tuple[str, ...]:
    location = public_url(source.path) if is_url(source.path) else source.path
    parts = re.split(r"[/\\]+", composed(f"{location}/{source.folder or ''}"))
    return tuple(part for part in parts if part not in ("", ".", "..")) or ("recordings",)


def _witnesses(listing: Listing) -> set[str]:
    """The same few files are chosen when others are added, so most witnesses outlast a source's growth."""
    chosen = heapq.nsmallest(
        16, listing.audio, key=lambda name: (zlib.crc32(composed(name.rpartition("/")[2]).encode()), name)
    )
    found = set()
    for name in chosen:
        try:
            with Path(listing.audio[name]).open("rb") as file:
                start = file.read(1 << 16)
        except OSError:
            continue
        if len(set(start)) > 64:  # empty and silent files are alike everywhere
            found.add(hashlib.sha256(start).hexdigest()[:16])
    return found
