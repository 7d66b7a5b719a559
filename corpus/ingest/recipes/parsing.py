"""YAML in which every scalar stays the text that was typed, and every key knows its line."""

import re
from pathlib import Path
from typing import Any

import yaml

from corpus.ingest.decoding import read_text
from schemas.errors import AswatError

Keys = tuple[str | int, ...]

_MAX_BYTES = 10_000_000
_MAX_VALUES = 500_000  # aliases can make a few lines stand for any number of values
_USERS_WORDS = {"labels", "columns", "vocabulary"}  # below these keys, `null` is a word like any other


def parse_yaml(path: Path) -> tuple[dict[str, Any], dict[Keys, int]]:
    if path.stat().st_size > _MAX_BYTES:
        raise AswatError(f"{path} is over {_MAX_BYTES // 10**6} MB, too large to be a recipe")
    # Text copied from a web page has no-break spaces where YAML needs plain ones.
    text = re.sub(r"(?m)^[ \xa0-]+|:\xa0", lambda found: found[0].replace("\xa0", " "), read_text(path))
    lines: dict[Keys, int] = {}
    try:
        root = yaml.compose(text, Loader=yaml.BaseLoader)
        if not isinstance(root, yaml.MappingNode):
            raise AswatError(f"{path} is not a recipe: it needs the keys `name` and `sources`; `aswat init` writes one")
        return _convert(root, (), lines), lines
    except yaml.MarkedYAMLError as error:
        raise AswatError(f"{path}, {_syntax_message(error, text)}") from error
    except (yaml.YAMLError, RecursionError) as error:
        raise AswatError(f"{path} is not a recipe in YAML: {str(error).splitlines()[0]}") from error


def _convert(node: yaml.Node, keys: Keys, lines: dict[Keys, int]) -> Any:
    lines.setdefault(keys, node.start_mark.line + 1)
    if len(lines) > _MAX_VALUES:
        raise _refusal(node, f"the recipe holds over {_MAX_VALUES:,} values")
    if isinstance(node, yaml.SequenceNode):
        return [_convert(item, (*keys, index), lines) for index, item in enumerate(node.value)]
    if not isinstance(node, yaml.MappingNode):
        return node.value
    content: dict[str, Any] = {}
    first_lines: dict[str, int] = {}
    for key, value in node.value:
        if not isinstance(key, yaml.ScalarNode):
            raise _refusal(key, "a key must be plain text")
        if key.value in first_lines:
            raise _refusal(key, f"{key.value} is given twice, first on line {first_lines[key.value]}; keep one")
        first_lines[key.value] = lines[(*keys, key.value)] = key.start_mark.line + 1
        if key.value == "<<" and isinstance(value, yaml.MappingNode):
            content = _convert(value, keys, lines) | content
        elif not _left_unset(value, (*keys, key.value)):
            content[key.value] = _convert(value, (*keys, key.value), lines)
    return content


def _left_unset(node: yaml.Node, keys: Keys) -> bool:
    if not isinstance(node, yaml.ScalarNode) or node.style or _USERS_WORDS.intersection(keys[:-1]):
        return False
    return node.value in ("", "~") or (node.value == "null" and keys[-1] not in ("name", "path", "speaker"))


def _refusal(node: yaml.Node, problem: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark)


def _syntax_message(error: yaml.MarkedYAMLError, text: str) -> str:
    number = error.problem_mark.line if error.problem_mark else 0
    line = "".join(text.splitlines()[number : number + 1])
    hint = ""
    if "\t" in line:
        hint = "; use spaces, not tabs"
    elif "\\" in line:
        hint = "; write paths with /"
    elif "pattern:" in line:
        hint = "; put the pattern in quotes"
    elif error.context_mark and error.context_mark.line != number:
        hint = f" ({error.context} that starts on line {error.context_mark.line + 1})"
    return f"line {number + 1}: {error.problem}{hint}"
