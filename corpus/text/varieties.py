"""The kind of Arabic that a text is read as."""

from functools import cache

from msgspec import Struct

from corpus.speakers.dialects import find_dialect
from schemas.errors import AswatError


class Variety(Struct, frozen=True):
    lineage: tuple[str, ...]  # dialect ids, the most specific first; empty for speech of unknown variety
    standard: bool  # only Standard and Classical Arabic have case endings


@cache
def variety_of(dialect: str | None) -> Variety:
    if dialect is None:
        return Variety((), standard=False)
    found = find_dialect(dialect)
    if found is None:
        raise AswatError(
            f"{dialect!r} is not a known dialect; try msa, iraqi, egyptian, levantine, gulf, maghrebi or a country"
        )
    return Variety(found.lineage, standard=found.kind == "standard")
