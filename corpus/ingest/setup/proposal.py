"""Guessing a path pattern from file names.

A wrong {speaker} costs a pseudonym, but a wrong {label} publishes someone's name. So only words that people
record as commands, digits or letters are proposed as labels; other words are offered in a comment.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from string import digits

import pandas as pd

from corpus.ingest.names import composed, without_audio_suffix
from corpus.speakers.spelling import fold, name_key
from corpus.speakers.vocabulary import standard_value, terms

_SEPARATORS = re.compile(r"([_\- ]+)")
_NEARLY_ALL = 0.95
SPLIT_FOLDER = re.compile(r"(train(ing)?|test(ing)?|dev|val|valid|validation|eval)( ?(data|set))?")
_NOT_PEOPLE = re.compile(
    rf"({SPLIT_FOLDER.pattern}|wavs?|audio|clips?|data|raw|recordings?|"
    r"(take|rec|session|day|batch|part|folder|wa) ?\d*)|(19|20)\d\d( ?\d\d){2}.*"
)


@dataclass(frozen=True)
class Proposal:
    pattern: str
    if_labels: str | None  # the pattern to use instead, if what was not dared as a label is one
    examples: dict[str, list[str]]  # each field's values, the commonest first
    fits_all: bool  # nearly; otherwise it is only offered


def propose(names: Sequence[str], described: Collection[str], listed_speakers: Collection[str]) -> Proposal | None:
    """`described` are the fields that sheets already give; `listed_speakers` the name keys in speaker sheets."""
    paths = [without_audio_suffix(composed(name)).split("/") for name in names if not re.search(r"[{}*]", name)]
    if not paths:
        return None
    depth, count = Counter(map(len, paths)).most_common(1)[0]
    if count >= _NEARLY_ALL * len(paths):
        frame, separators = _columns([path for path in paths if len(path) == depth])
        ending = ""
    else:  # only the first folder is common to all
        frame, separators, ending = pd.DataFrame([path[:1] for path in paths if len(path) > 1]), ["/"], "**/*"
    roles = _roles(frame, separators, described, listed_speakers)
    coded = None if "dialect" in (*described, *roles.values()) else _coded_dialect(frame, roles)
    if coded is not None:
        frame[coded], roles[coded] = frame[coded].str.rstrip(digits), "dialect"
        # Folders 0 to 4, one for each dialect, are class numbers. As speakers, they would keep a dialect in one split.
        roles |= {n: None for n in frame if roles[n] == "speaker" and _numbers_classes(frame[n], frame[coded])}
    if not any(roles.values()):
        return None

    def spell(roles: dict[int, str | None]) -> str:
        parts = [f"{{{roles[n]}}}" if roles[n] else "*" for n in frame]
        if coded is not None:
            parts[coded] += "{number:d}"
        for n in frame.columns[1:-1]:
            # NO in 01_NO_02 will not change; a folder that is the same for all today may have a sibling tomorrow.
            if roles[n - 1] and roles[n + 1] and separators[n] != "/" and frame[n].nunique() == 1:
                parts[n] = frame[n].iloc[0]
        pattern = "".join(part + separator for part, separator in zip(parts, separators, strict=True)) + ending
        return re.sub(r"\*(?:[_\- ]+\*)+", "*", pattern)

    wordy = [n for n in frame if roles[n] in ("speaker", None) and _is_grouping(frame[n], separators[n])]
    wordy = [n for n in wordy if not frame[n].str.contains(r"\d").any() and not _share(frame[n], _is_not_people)]
    labelled = "label" in (*described, *roles.values())
    return Proposal(
        spell(roles),
        spell(roles | {wordy[0]: "label"}) if wordy and not labelled else None,
        {role: list(frame[n].value_counts().index) for n, role in roles.items() if role},
        len(frame) >= _NEARLY_ALL * len(names),
    )


def _columns(paths: list[list[str]]) -> tuple[pd.DataFrame, list[str]]:
    """A column for each folder and each part of the file name, and what follows each in a path."""
    pieces = [_SEPARATORS.split(path[-1]) for path in paths]
    shape, count = Counter(tuple(parts[1::2]) for parts in pieces).most_common(1)[0]
    folders = ["/"] * (len(paths[0]) - 1)
    if count < _NEARLY_ALL * len(paths):
        return pd.DataFrame(paths), [*folders, ""]
    rows = [path[:-1] + parts[::2] for path, parts in zip(paths, pieces, strict=True) if tuple(parts[1::2]) == shape]
    return pd.DataFrame(rows), [*folders, *shape, ""]


def _roles(
    frame: pd.DataFrame, separators: list[str], described: Collection[str], listed: Collection[str]
) -> dict[int, str | None]:
    roles: dict[int, str | None] = dict.fromkeys(frame)

    def give(role: str, columns: Sequence[int]) -> None:
        free = [n for n in columns if roles[n] is None]
        if free and role not in (*described, *roles.values()):
            roles[free[0]] = role

    groups = [n for n in frame if _is_grouping(frame[n], separators[n])]
    give("speaker", [n for n in frame if _share(frame[n], lambda value: name_key(value) in listed) > 0.5])
    for trait in ("gender", "dialect", "condition", "environment"):
        known = [n for n in groups if all(standard_value(trait, value) for value in frame[n].unique())]
        give(trait, known)
    give("label", [n for n in frame if frame[n].nunique() > 1 and _are_labels(frame[n])])
    last = len(separators) - 1
    counts_takes = separators[last] == "" and frame[last].str.fullmatch(r"\d+").all()
    # A name's last part that recurs is a take or a prompt, unless the path says elsewhere what is spoken.
    not_last = separators[last] == "" and (counts_takes or "label" not in roles.values())
    people = [n for n in groups if _share(frame[n], _is_not_people) < 0.5 and not (n == last and not_last)]
    # An id is likelier to be the speaker than a word, which may be a label that we don't know.
    people.sort(key=lambda n: not frame[n].str.contains(r"\d").all() or (separators[n] != "/" and n == last))
    give("speaker", people)
    if counts_takes and any(roles.values()) and last and separators[last - 1] != "/":
        give("take", [last])
    return roles


def _coded_dialect(frame: pd.DataFrame, roles: dict[int, str | None]) -> int | None:
    """The column without a role whose values are a dialect and a serial number, as EGY000123 is."""
    for n in frame:
        if roles[n] is None and frame[n].str.fullmatch(r"\D+[0-9]+").all():
            codes = frame[n].str.rstrip(digits).unique()
            if len(codes) > 1 and all(standard_value("dialect", code) for code in codes):
                return n
    return None


def _numbers_classes(values: pd.Series, classes: pd.Series) -> bool:
    pairs = set(zip(values, classes, strict=True))
    return values.str.fullmatch(r"\d{1,2}").all() and len(pairs) == values.nunique() == classes.nunique()


def _is_grouping(values: pd.Series, separator: str) -> bool:
    """It differs between files, and yet files share it."""
    return 1 < values.nunique() <= (len(values) if separator == "/" else len(values) / 2)


def _are_labels(values: pd.Series) -> bool:
    def is_spoken(value: str) -> bool:
        words = fold(value).split()
        return bool(words) and terms("word").get(words[0]) == "spoken" and not re.search(r"\d", value)

    return _share(values, is_spoken) > 0.6 or set(values) == set("0123456789")


def _is_not_people(value: str) -> bool:
    return bool(_NOT_PEOPLE.fullmatch(fold(value)))


def _share(values: pd.Series, test: Callable[[str], bool]) -> float:
    distinct = values.unique()[:500]
    return sum(map(test, distinct)) / len(distinct)
