"""Who and what a corpus holds, where it is thin, and so whom to record next."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from operator import attrgetter
from statistics import median
from typing import NamedTuple

from corpus.audit.edition import Published

_COLUMNS = ("dialect", "gender", "age_group", "label", "speaker_id")
_ADULT_AGES = ("twenties", "thirties", "forties", "fifties", "sixties")
_FEWEST_SPEAKERS = 5  # of a dialect
_FEWEST_PHONES = 20
_MOST_NAMED = 8


class Group(NamedTuple):
    name: str | None  # None is unknown
    clips: int
    seconds: float
    speakers: int
    splits: Counter[str]  # clips in each


class Balance(NamedTuple):
    tables: dict[str, list[Group]]  # by column, largest group first
    phones: dict[str, int]  # commonest first, down to the consonants that are never said
    shared_text: dict[str, tuple[int, int]]  # a split's transcribed clips whose text train has too, and all of them
    advice: list[str]


def balance(clips: Sequence[Published]) -> Balance:
    tables = _tables(clips)
    phones, shared = _phones(clips), _shared_text(clips)
    advice = [*_on_people(tables), *_on_labels(tables["label"]), *_on_phones(phones, tables["label"])]
    advice += [
        f"{count:,} of the {total:,} transcribed clips in {split} have a text that is also in train, so scores there"
        " will flatter a recogniser. Give those speakers sentences of their own."
        for split, (count, total) in shared.items()
        if count
    ]
    return Balance({name: groups for name, groups in tables.items() if _known(groups)}, phones, shared, advice)


def _tables(clips: Sequence[Published]) -> dict[str, list[Group]]:
    """Clips that agree in every column are tallied together first, so each clip is visited once."""
    alike, kind_of = defaultdict(list), attrgetter(*_COLUMNS, "origin.split")
    for clip in clips:
        alike[kind_of(clip)].append(clip.duration)
    tallies = [(kind, len(durations), sum(durations)) for kind, durations in alike.items()]
    return {column: _groups(tallies, index) for index, column in enumerate(_COLUMNS)}


def _groups(tallies: list[tuple[tuple, int, float]], column: int) -> list[Group]:
    seconds: defaultdict[str | None, float] = defaultdict(float)
    splits: defaultdict[str | None, Counter[str]] = defaultdict(Counter)
    speakers = defaultdict(set)
    for kind, clips, length in tallies:
        name, (speaker, split) = kind[column], kind[-2:]
        seconds[name] += length
        splits[name][split] += clips
        speakers[name].add(speaker)
    groups = (
        Group(name, own.total(), seconds[name], len(speakers[name] - {None}), own) for name, own in splits.items()
    )
    return sorted(groups, key=lambda group: (group.name is None, -group.seconds, group.name))


def _known(groups: list[Group]) -> dict[str, Group]:
    return {group.name: group for group in groups if group.name is not None}


def _phones(clips: Sequence[Published]) -> dict[str, int]:
    words: Counter[str] = Counter()
    for phonemes, count in Counter(clip.phonemes for clip in clips if clip.phonemes).items():
        for word in phonemes.split():
            words[word] += count
    if not words:
        return {}
    from corpus.text.phonemes import split_phones
    from corpus.text.sounds import sounds_of
    from corpus.text.varieties import variety_of

    phones: Counter[str] = Counter()
    for dialect in {clip.dialect for clip in clips if clip.phonemes}:
        # Up to ي, so without the letters that only loan words and some dialects use.
        phones.update({phone: 0 for letter, phone in sounds_of(variety_of(dialect)).letters.items() if letter <= "ي"})
    for word, count in words.items():
        for phone in () if word.startswith("⟨") else split_phones(word):
            phones[phone if phone[0] in "aeiou" else phone.rstrip("ː")] += count
    return dict(sorted(phones.items(), key=lambda pair: (-pair[1], pair[0])))


def _shared_text(clips: Sequence[Published]) -> dict[str, tuple[int, int]]:
    """Labelled clips are left out: their words are meant to be in every split."""
    texts = defaultdict(list)
    for clip in clips:
        if clip.text_normalized and not clip.label:
            texts[clip.origin.split].append(clip.text_normalized)
    trained = set(texts.pop("train", ()))
    return {split: (sum(text in trained for text in held), len(held)) for split, held in sorted(texts.items())}


def _on_people(tables: dict[str, list[Group]]) -> Iterator[str]:
    total = sum(group.seconds for group in tables["gender"])
    known = {column: _known(tables[column]) for column in ("speaker_id", "dialect", "gender", "age_group")}
    seconds = {column: sum(group.seconds for group in groups.values()) for column, groups in known.items()}
    if unknown := [column.partition("_")[0] for column in known if seconds[column] < total / 2]:
        yield f"Not known for most of the speech: {', '.join(unknown)}. Add that to a sheet to see its balance."

    def share(column: str, name: str) -> float:
        return known[column][name].seconds / seconds[column] if name in known[column] else 0

    for gender in ("female", "male") if seconds["gender"] >= total / 2 else ():
        if share("gender", gender) < 0.35:
            yield f"Record more {gender} speakers: they have {share('gender', gender):.0%} of the speech."
    if seconds["age_group"] >= total / 2 and (ages := [a for a in _ADULT_AGES if share("age_group", a) < 0.05]):
        yield f"Record speakers in their {_some(ages)}: each has under 5% of the speech."
    for name, group in known["dialect"].items():
        if share("dialect", name) < 0.5 / len(known["dialect"]):
            yield f"Record more {name}: it has {share('dialect', name):.0%} of the speech."
        elif 0 < group.speakers < _FEWEST_SPEAKERS:
            yield f"Record more speakers of {name}: it has {group.speakers}."
    yield from _untested("dialects", tables["dialect"])
    if len(known["speaker_id"]) > 1:
        largest = next(iter(known["speaker_id"]))
        if share("speaker_id", largest) > max(0.25, 3 / len(known["speaker_id"])):
            yield f"{largest} has {share('speaker_id', largest):.0%} of the speech. Record other people first."


def _on_labels(groups: list[Group]) -> Iterator[str]:
    if labels := _known(groups):
        usual = median(group.clips for group in labels.values())
        thin = sorted((group.clips, name) for name, group in labels.items() if group.clips < usual / 2)
        if thin:
            yield f"Record more of {_some([f'{name} ({clips})' for clips, name in thin])}; most labels have {usual:g}."
        yield from _untested("labels", groups)


def _untested(kind: str, groups: list[Group]) -> Iterator[str]:
    for split in ("train", "test"):
        absent = [name for name, group in _known(groups).items() if not group.splits[split]]
        if absent and any(group.splits[split] for group in groups):
            yield f"The {split} split has no clip of these {kind}: {_some(absent)}."


def _on_phones(phones: dict[str, int], labels: list[Group]) -> Iterator[str]:
    """A corpus of labelled words has the sounds that those words have."""
    rare = [phone for phone, count in reversed(phones.items()) if count < _FEWEST_PHONES]
    if rare and any(group.name is None for group in labels):
        yield f"Add sentences with these sounds, each said under {_FEWEST_PHONES} times: {_some(rare)}."


def _some(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + f" and {more:,} more" * (more > 0)
