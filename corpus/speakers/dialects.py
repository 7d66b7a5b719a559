"""The table of dialects in catalog/dialects.tsv: regions, countries, areas and cities."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from corpus.speakers.spelling import fold

_FILLERS = {"arabic", "arabe", "dialect", "dialecte", "accent", "spoken", "لهجه", "عربيه", "عاميه", "دارجه", "لغه"}


@dataclass(frozen=True)
class Dialect:
    id: str
    lineage: tuple[str, ...]  # ids, from this one to the most general
    kind: str  # standard, region, country, area or city
    iso: str | None  # ISO 639-3; None where the dialect spans several codes or has none
    english: str
    arabic: str


def find_dialect(name: str, beside: Iterable[Dialect] = ()) -> Dialect | None:
    """The dialect with this id, ISO code, English, French or Arabic name, or place name.

    A bare "Southern" or "Central" is the Iraqi one, unless it stands `beside` dialects of other countries.
    """
    names, bare_names = _index()
    key = _key(name)
    if key in bare_names:
        found = bare_names[key]
        return (
            found if all(found.lineage[-1] in other.lineage or other.kind == "standard" for other in beside) else None
        )
    return names.get(key)


@cache
def all_dialects() -> dict[str, Dialect]:
    dialects: dict[str, Dialect] = {}
    for row in _rows():
        above = dialects[row["parent"]].lineage if row["parent"] else ()
        lineage = (row["id"], *above)
        dialects[row["id"]] = Dialect(
            row["id"], lineage, row["kind"], row["iso"] or None, row["english"], row["arabic"]
        )
    return dialects


def _key(name: str) -> str:
    # An adjective agrees with لهجة or not, as the writer pleases: عراقية and عراقي are one name.
    words = (word for word in fold(name).split() if word not in _FILLERS)
    return " ".join(word[:-1] if word.endswith("يه") else word for word in words)


@cache
def _index() -> tuple[dict[str, Dialect], dict[str, Dialect]]:
    names: dict[str, Dialect] = {}
    bare_names: dict[str, Dialect] = {}
    for row in _rows():
        dialect = all_dialects()[row["id"]]
        for name in filter(None, (row["id"], row["iso"], row["english"], row["arabic"], *row["also"].split("|"))):
            # General rows come first, so a shared ISO code names the widest dialect that has it.
            (bare_names if name.startswith("~") else names).setdefault(_key(name), dialect)
    return names, bare_names


@cache
def _rows() -> list[dict[str, str]]:
    lines = files("catalog").joinpath("dialects.tsv").read_text(encoding="utf-8").splitlines()
    return list(csv.DictReader(lines, delimiter="\t"))
