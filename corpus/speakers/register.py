"""The private register, which gives each speaker a pseudonym and each label an index, once and for good."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

import msgspec

from corpus.files import write_whole
from corpus.release.folder import CorpusFolder
from corpus.speakers.spelling import name_key
from schemas.errors import AswatError
from schemas.records import Speaker
from schemas.register import FORMAT_VERSION, Person, Register


def load_register(folder: CorpusFolder) -> Register:
    if not folder.register.exists():
        if folder.versions():
            raise AswatError(
                f"{folder.register} is missing. Without it, speakers would get new pseudonyms and splits, and"
                " those who were forgotten would return. Restore it from a backup, or build into a new folder"
            )
        return Register()
    try:
        content = folder.register.read_bytes()
        if msgspec.json.decode(content, type=_Versioned).format_version > FORMAT_VERSION:
            raise AswatError(f"{folder.register} was written by a newer Aswat; upgrade to use it")
        register = msgspec.json.decode(content, type=Register)
    except msgspec.DecodeError as error:
        raise AswatError(f"{folder.register} is damaged ({error}); restore it from a backup") from error
    if max(folder.versions(), default=0) > register.last_version + 1:
        raise AswatError(f"{folder.register} is older than the newest release; restore the one that belongs to it")
    return register


class _Versioned(msgspec.Struct):
    format_version: int


def save_register(folder: CorpusFolder, register: Register) -> None:
    write_whole(folder.register, msgspec.json.format(msgspec.json.encode(register), indent=1))


def give_pseudonyms(
    register: Register, recordings: Mapping[Speaker, set[str]], in_sources: set[Speaker]
) -> dict[Speaker, str]:
    """The pseudonym of each speaker, given the ids of their recordings. Newcomers are entered in the register."""
    people = {Speaker(person.scope, person.name): person for person in register.people}
    spellings = {identity(speaker): speaker for speaker in (*in_sources, *recordings)}
    for old in people.keys() - in_sources - recordings.keys():
        if (new := spellings.get(identity(old))) and new not in people:
            people[new] = people.pop(old)
            people[new].name = new.name
    gone: dict[str, list[Speaker]] = {}
    for speaker, person in people.items():
        if speaker not in in_sources and speaker not in recordings:
            for recording in person.recordings:
                gone.setdefault(recording, []).append(speaker)

    # In order of content, since the order of names would give them away.
    for speaker in sorted(recordings.keys() - people.keys(), key=lambda s: (sorted(recordings[s]), s.scope, s.name)):
        shared = Counter(old for recording in sorted(recordings[speaker]) for old in gone.get(recording, ()))
        # The same recordings under a new name: a folder was renamed, or a misspelling mended.
        renamed = [old for old, count in shared.items() if old in people and 2 * count > len(people[old].recordings)]
        if renamed:
            person = people.pop(max(renamed, key=lambda old: (old.name == speaker.name, shared[old])))
            person.scope, person.name = speaker.scope, speaker.name
        else:
            person = enter(register, speaker)
        people[speaker] = person

    for speaker, ids in recordings.items():
        people[speaker].recordings = sorted(ids)
    return {speaker: people[speaker].pseudonym for speaker in recordings}


def identity(speaker: Speaker | Person) -> tuple[str, str]:
    """The same for every spelling of a name."""
    return speaker.scope, name_key(speaker.name)


def names_of(speaker: Speaker | Person) -> tuple[str, str]:
    """The keys of what a user may type for this speaker: their own id, or SOURCE/ID."""
    return (name_key(speaker.name), name_key(f"{speaker.scope}/{speaker.name}"))


def enter(register: Register, speaker: Speaker) -> Person:
    register.last_serial += 1
    register.people.append(Person(speaker.scope, speaker.name, f"speaker_{register.last_serial:04d}", []))
    return register.people[-1]


def index_labels(register: Register, labels: Iterable[str]) -> dict[str, int]:
    register.labels += sorted(set(labels) - set(register.labels))
    return {label: index for index, label in enumerate(register.labels)}


def name_token(speaker: Speaker, salt: str) -> str:
    """Stands for a forgotten speaker's name, which the register no longer holds."""
    return hashlib.sha256(json.dumps([salt, *identity(speaker)]).encode()).hexdigest()


def is_forgotten(register: Register, speaker: Speaker) -> bool:
    return any(name_token(speaker, entry.salt) == entry.token for entry in register.forgotten)


def purge_notes(register: Register, folder: Path) -> list[str]:
    return [
        f"A purge is owed: {person.pseudonym} no longer consents, but is in earlier versions."
        f" Run `aswat forget {folder} --speaker {person.pseudonym} --yes`, then push."
        for person in register.people
        if person.withdrawn
    ]
