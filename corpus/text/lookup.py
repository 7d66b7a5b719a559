"""Which entry of which lexicon fits a word where it stands."""

from typing import NamedTuple

from corpus.text.endings import without_ending
from corpus.text.letters import split_marks
from corpus.text.sentences import Word
from corpus.text.tables import Table, Tables, our_tables
from corpus.text.typed import agrees
from corpus.text.varieties import Variety

_LONGEST_COMMAND = 6  # words
_PLEASE = ("فضلك", "سمحت", "رجاء", "ممكن", "يلا", "ثم")
# Conventions, not measurements: our lexicons are model-labelled, and a dialect's words vary from town to town.
_STANDARD_CONFIDENCE, _DIALECT_CONFIDENCE = 0.99, 0.9


class Reading(NamedTuple):
    marks: list[str]
    confidence: float
    is_order: bool = False


def from_user(words: list[Word], table: Table) -> dict[int, Reading]:
    """The user's reading of each word that has one, by its index. A phrase counts before its words."""
    found: dict[int, list[str]] = {}
    for index, word in enumerate(words if table.entries else ()):
        for size in range(min(table.longest, len(words) - index), 1, -1):
            phrase = words[index : index + size]
            entry = table.entries.get(" ".join(part.letters for part in phrase))
            if entry and index not in found and not any(part.opens for part in phrase[1:]):
                found |= {at: split_marks(part)[1] for at, part in enumerate(entry.vowelled.split(), index)}
        if index not in found and (marks := table.word(word.letters)):
            found[index] = marks
            if (entry := table.entries.get(word.letters)) and agrees(word.typed, marks):
                word.phonemes = entry.phonemes or None
    return {index: Reading(marks, 1.0) for index, marks in found.items() if agrees(words[index].typed, marks)}


def from_ours(words: list[Word], index: int, variety: Variety) -> Reading | None:
    """The dialect's reading, or else the standard one."""
    word = words[index]
    before_object = has_object(words, index)
    if not variety.standard:
        opens_command = word.opens and len(words) <= _LONGEST_COMMAND
        if reading := _look_up(our_tables(variety.lineage), words, index, before_object, opens_command):
            return reading._replace(confidence=_DIALECT_CONFIDENCE)
    # A standard order is often spelt as a past verb is, and that has a subject first: أغلق الرجل الباب.
    before_object = before_object and _object_closes(words[index + 1 :])
    reading = (
        Reading(word.marks, _STANDARD_CONFIDENCE)
        if word.spelled
        else _look_up(our_tables(("msa",)), words, index, before_object, opens_command=len(words) == 1)
    )
    if reading and not variety.standard:
        return reading._replace(marks=without_ending(word.letters, reading.marks))
    return reading


def has_object(words: list[Word], index: int) -> bool:
    """Whether the word stands as a short command's verb does: first, or after و or "please", and before an object."""
    word = words[index]
    if len(words) > _LONGEST_COMMAND or word.closes or word.definite:
        return False
    leads = word.opens or word.letters[0] == "و" or words[index - 1].letters in _PLEASE
    return leads and any(later.letters.startswith("ال") for later in words[index + 1 : index + 3])


def _object_closes(rest: list[Word]) -> bool:
    at = next(at for at, word in enumerate(rest) if word.letters.startswith("ال"))
    return rest[at].closes or rest[-1].letters in (*_PLEASE, "الآن") or rest[at + 1].letters[0] == "و"


def _look_up(tables: Tables, words: list[Word], index: int, before_object: bool, opens_command: bool) -> Reading | None:
    word = words[index]
    for table, applies in (
        (tables.commands, before_object),
        (tables.words, True),
        (tables.commands, opens_command and not word.definite),
        (tables.short, len(words) <= 2 and not any(other.definite for other in words)),
    ):
        if applies and (marks := table.word(word.letters)) and agrees(word.typed, marks):
            return Reading(marks, _STANDARD_CONFIDENCE, is_order=table is tables.commands)
    return None
