"""Reading fields from paths with a pattern such as "{label}/{speaker}_{take}.wav"."""

import re
from collections.abc import Collection, Iterable

from corpus.ingest.names import composed, without_audio_suffix
from corpus.ingest.sheets.headers import field_of

Fields = dict[str, str]

_PART = re.compile(r"(\{[^{}]*\}|\*\*/|\*)")
_COUNTERS = {"take", "index", "number", "repetition"}


class PathPattern:
    """`{name}` and `*` match within a folder or file name, `{name:d}` digits, and `**/` any folders.

    The audio extension is not compared. A pattern without a slash is about the file's name, in any folder.
    """

    def __init__(self, pattern: str) -> None:
        text = composed(pattern).replace("\\", "/").removeprefix("./")
        text = without_audio_suffix(re.sub(r"\.(\*|\{ext(ension)?\})$", "", text))
        self._parts = _PART.split(text if "/" in text else f"**/{text}")
        if any(brace in literal for literal in self._parts[::2] for brace in "{}"):
            raise ValueError("a brace is not closed; write fields as {speaker}")
        if re.search(r"\{[^{}:]*\}\{[^{}:]*\}", text):
            raise ValueError("two fields need something between them, or digits in one, as in {speaker}{take:d}")
        self.names = list(dict.fromkeys(_name(part) for part in self._parts if part.startswith("{")))
        self._meaningful = [name for name in self.names if field_of(name)]
        # Where a separator also occurs inside a value, the shortest and the longest reading differ.
        self._passes = [[self._compile(strict, lazy) for lazy in ("?", "")] for strict in (True, False)]

    def read_all(self, names: Iterable[str], labels: Collection[str] = ()) -> dict[str, list[Fields]]:
        """The readings of each name that fits: one, or two if neither the labels nor the other names settle it."""
        readings = {name: found for name in names if (found := self._readings(name))}
        known = {(key, found[0][key]) for found in readings.values() if len(found) == 1 for key in self._meaningful}
        known |= {(key, label) for key in self._meaningful if field_of(key) == "label" for label in labels}
        for name, found in readings.items():
            if len(found) > 1:
                first, second = (len(known.intersection(fields.items())) for fields in found)
                readings[name] = found if first == second else [found[second > first]]
        return readings

    def _readings(self, name: str) -> list[Fields]:
        text = without_audio_suffix(composed(name))
        for shortest, longest in self._passes:
            if (one := shortest.fullmatch(text)) and (other := longest.fullmatch(text)):
                first = dict(zip(self.names, one.groups(), strict=True))
                if one.groups() == other.groups():
                    return [first]
                second = dict(zip(self.names, other.groups(), strict=True))
                return [first, second] if any(first[key] != second[key] for key in self._meaningful) else [first]
        return []

    def _compile(self, counters_are_digits: bool, lazy: str) -> re.Pattern[str]:
        expression, seen = "", set()
        for part in self._parts:
            if not part.startswith("{"):
                expression += {"**/": "(?:[^/]+/)*", "*": "[^/]*"}.get(part) or re.escape(part)
                continue
            name = _name(part)
            group = f"g{self.names.index(name)}"
            digits = part.endswith(":d}") or (counters_are_digits and name in _COUNTERS)
            value = r"(?<!\d)\d+(?!\d)" if digits else f"[^/]+{lazy}"
            expression += f"(?P={group})" if name in seen else f"(?P<{group}>{value})"
            seen.add(name)
        return re.compile(expression, re.IGNORECASE)


def _name(part: str) -> str:
    name = part[1:-1].removesuffix(":d").strip()
    if not re.fullmatch(r"[\w ]+", name):
        raise ValueError(f"{part} is not a field; write {{name}}, or {{name:d}} for digits")
    return name
