"""One vocabulary for what sheets, paths and recipes say of speakers. The words are in catalog/vocabulary.tsv."""

import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import get_args

from corpus.speakers.dialects import Dialect, all_dialects, find_dialect
from corpus.speakers.spelling import fold, plain_digits
from schemas.sources import Trait

TRAITS: tuple[Trait, ...] = get_args(Trait)
OPEN_TRAITS = ("condition", "environment", "device")  # a recipe may add values of its own to these

_AGE = re.compile(
    r"(\d{1,3})(?:[.,]\d{1,2})?(?:\s*(?:-|–|to|à|إلى|الى)\s*(\d{1,3}))?"
    r"\s*(?:'?s|y|yo|yrs?|years?(?: old)?|ans|سن[ةه]|سنوات|سنين|عاما?ً?|عامًا|أعوام)?"
)


@cache
def terms(field: str) -> dict[str, str]:
    """The value that each folded spelling stands for, in the table's order."""
    found: dict[str, str] = {}
    for line in files("catalog").joinpath("vocabulary.tsv").read_text(encoding="utf-8").splitlines():
        row_field, value, spellings = line.split("\t")
        if row_field == field:
            for spelling in [value] * (field in TRAITS) + spellings.split("|"):
                found.setdefault(fold(spelling) or spelling, value)
    return found


def choices(trait: str) -> list[str]:
    return list(all_dialects() if trait == "dialect" else dict.fromkeys(terms(trait).values()))


def is_blank(value: str) -> bool:
    """Whether a cell only says that nothing is known."""
    key = fold(value)
    return not key or key in terms("blank")


def standard_value(trait: str, value: str, beside: Iterable[Dialect] = ()) -> str | None:
    """The vocabulary's word for a value, or None. No part of the value itself is ever returned."""
    if trait == "dialect":
        dialect = find_dialect(value, beside)
        return dialect.id if dialect else None
    key = fold(value)
    if key in terms(trait):
        return terms(trait)[key]
    if trait == "age":
        return _age_group(value)
    if trait == "device":  # these come with a model or an owner: "Samsung A52", "هاتف أحمد"
        kinds = {terms(trait)[word] for word in key.split() if word in terms(trait)}
        return kinds.pop() if len(kinds) == 1 else None
    return None


@cache
def consent_in(value: str) -> bool | None:
    """True for a plain yes, False for a no or an empty cell, None for anything else."""
    # Not folded whole, which would turn "yes?" and "-1" into a yes.
    if any(mark in value for mark in "?؟-"):
        return None
    key = fold(re.sub(r"^([01])[.,]0+$", r"\1", plain_digits(value))) or value.strip("\ufe0f ")
    return {"yes": True, "no": False}.get(terms("consent").get(key, "")) if key else False


def _age_group(value: str) -> str | None:
    match = _AGE.fullmatch(plain_digits(value).lower().strip(" \u200e\u200f"))
    if not match:
        return None
    ages = [int(age) for age in match.groups() if age]
    groups = {choices("age")[0 if age < 13 else min(age // 10, 9)] for age in ages}
    return groups.pop() if len(groups) == 1 and min(ages) > 0 and max(ages) <= 120 else None
