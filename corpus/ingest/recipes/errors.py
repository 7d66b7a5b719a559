"""Pydantic's errors as a person wants them: the key, what is wrong, and the nearest valid choice."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from typing import Any, NamedTuple, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from corpus.ingest.recipes.parsing import Keys

_SHAPES = {
    "tuple_type": "a list, such as [a, b]",
    "dict_type": "keys with values",
    "model_type": "keys with values",
    "string_type": "one piece of text; put it in quotes if it starts with { or [",
    "float_type": "a number",
    "int_type": "a whole number",
    "float_parsing": "a number, such as 0.5",
    "int_parsing": "a whole number",
    "bool_parsing": "true or false",
}


class Problem(NamedTuple):
    keys: Keys
    message: str

    def line(self, lines: dict[Keys, int]) -> int:
        return next(lines[self.keys[:n]] for n in range(len(self.keys), -1, -1) if self.keys[:n] in lines)

    def __str__(self) -> str:
        path = "".join(f"[{key + 1}]" if isinstance(key, int) else f".{key}" for key in self.keys)
        return f"{path[1:]}: {self.message}" if path else self.message


def suggestion(value: str, valid: Sequence[str]) -> str:
    near = get_close_matches(value.lower(), valid, n=1, cutoff=0.5)
    return f"did you mean {near[0]}?" if near else f"choose from {', '.join(valid)}"


def explain(error: ValidationError, content: dict[str, Any], model: type[BaseModel]) -> list[Problem]:
    # A union fails once for each member. The member that got furthest is the one that the user meant.
    best: dict[Keys, ErrorDetails] = {}
    for details in sorted(error.errors(), key=lambda d: (d["type"].endswith("_type"), d["type"] == "literal_error")):
        best.setdefault(_keys(details, content), details)
    parents = {keys[:n] for keys in best for n in range(len(keys))}
    problems = [Problem(keys, _message(details, keys, model)) for keys, details in best.items() if keys not in parents]
    # A misspelt required key is one mistake, not two.
    meant = {(*problem.keys[:-1], problem.message.rpartition(" ")[2].rstrip("?")) for problem in problems}
    return [problem for problem in problems if best[problem.keys]["type"] != "missing" or problem.keys not in meant]


def _keys(details: ErrorDetails, content: Any) -> Keys:
    """The error's place in the file, without the names of union members that pydantic mixes in."""
    keys = []
    for part in details["loc"]:
        present = content if isinstance(content, dict) else range(len(content)) if isinstance(content, list) else ()
        if part in present:
            keys.append(part)
            content = content[part]
    return (*keys, details["loc"][-1]) if details["type"] == "missing" else tuple(keys)


def _message(details: ErrorDetails, keys: Keys, model: type[BaseModel]) -> str:
    kind, value, context = details["type"], details["input"], details.get("ctx", {})
    if kind == "extra_forbidden":
        return _unknown_key(keys, model)
    if kind == "missing":
        return "another value is needed" if isinstance(keys[-1], int) else "this key is required"
    if kind == "value_error":
        return str(context["error"])
    if kind == "literal_error" and (valid := re.findall(r"'([^']*)'", context["expected"])):
        return f"{value!r} is not a choice; {suggestion(str(value), valid)}"
    if kind in ("greater_than_equal", "less_than_equal"):
        side = "small" if "ge" in context else "large"
        return f"{value} is too {side}; the nearest valid value is {next(iter(context.values())):g}"
    if kind == "string_pattern_mismatch":
        return f"{value!r} must start with a letter or digit, and hold no slash"
    given = f", not {value!r}" if isinstance(value, str) else ""
    if kind in _SHAPES:
        return f"expected {_SHAPES[kind]}{given}"
    return details["msg"].replace("Input", "the value").replace("Tuple", "the list").replace("String", "text") + given


def _unknown_key(keys: Keys, model: type[BaseModel]) -> str:
    sections = dict(_sections(model, ()))
    here = sections.get(tuple(key for key in keys[:-1] if isinstance(key, str)), model)
    homes = [".".join(place) for place, section in sections.items() if keys[-1] in section.model_fields]
    if homes:
        return "unknown key here; it belongs " + (f"under {homes[0]}" if homes[0] else "at the top, not indented")
    return f"unknown key; {suggestion(str(keys[-1]), list(here.model_fields))}"


def _sections(annotation: Any, place: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], type[BaseModel]]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield place, annotation
        for name, field in annotation.model_fields.items():
            yield from _sections(field.annotation, (*place, name))
    for member in get_args(annotation):
        yield from _sections(member, place)
