"""Finding all that a corpus's folder holds of one speaker."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from msgspec import Struct

from corpus.pipeline.contents import path_key
from corpus.pipeline.store import Store, Table
from corpus.release.folder import CorpusFolder
from corpus.release.provenance import Origin, read_provenance
from corpus.speakers.register import enter, identity, is_forgotten, names_of
from corpus.speakers.spelling import name_key
from schemas.errors import AswatError
from schemas.records import Recording, Speaker
from schemas.register import Person, Register, Stretch


class Unpublished(Struct, frozen=True, gc=False):
    """A rejected file. No provenance mentions it, and `forget` must find it all the same."""

    source: str
    path: bytes
    speakers: frozenset[Speaker | None]


def unpublished_files(store: Store) -> Table[Unpublished]:
    return store.table("unpublished", Unpublished)


def note_unpublished(store: Store, recordings: Iterable[Recording], register: Register) -> None:
    files = {}
    for recording in recordings:
        speakers = frozenset(utterance.speaker for utterance in recording.utterances)
        if any(speakers) and not any(speaker and is_forgotten(register, speaker) for speaker in speakers):
            files[path_key(recording.path)] = Unpublished(recording.source, os.fsencode(recording.path), speakers)
    table = unpublished_files(store)
    table.put(files)
    table.keep_only(files)


@dataclass
class Traces:
    pseudonym: str
    clips: dict[int, list[Origin]] = field(default_factory=dict)  # by version: theirs, and others' that overlap them
    speech: list[Stretch] = field(default_factory=list)
    sources: set[str] = field(default_factory=set)
    own_files: set[str] = field(default_factory=set)  # paths of the recordings in which nobody else speaks
    shared_files: set[str] = field(default_factory=set)
    elsewhere: list[str] = field(default_factory=list)  # what the user must do about hubs and exports


def find_person(register: Register, store: Store, wanted: str) -> Person:
    """By pseudonym, by their own id, or by SOURCE/ID. Somebody who was never published is entered in the register."""
    known: dict[tuple[str, str], Person | Speaker] = {
        identity(speaker): speaker for file in unpublished_files(store).values() for speaker in file.speakers if speaker
    }
    known |= {identity(person): person for person in register.people}
    matches = [
        s
        for s in known.values()
        if name_key(wanted) in names_of(s) or (isinstance(s, Person) and s.pseudonym == wanted)
    ]
    if not matches:
        raise AswatError(
            f"the corpus has no speaker {wanted}; give their id as your sheets have it, or their pseudonym"
        )
    if len(matches) > 1:
        choices = " or ".join(sorted(f"{speaker.scope}/{speaker.name}" for speaker in matches))
        raise AswatError(f"{wanted} names more than one speaker; say which: {choices}")
    return matches[0] if isinstance(matches[0], Person) else enter(register, matches[0])


def find_traces(folder: CorpusFolder, store: Store, person: Person, known: Sequence[Stretch] = ()) -> Traces:
    """`known` is their speech as it was found before an erasure that was interrupted."""
    traces = Traces(person.pseudonym, speech=list(known))
    # The newest version that has a recording knows best who speaks in it.
    newest: dict[str, list[Origin]] = {}
    for version in folder.versions():
        recordings = defaultdict(list)
        for origin in read_provenance(folder.provenance(version)):
            recordings[origin.recording_id].append(origin)
        newest |= recordings
    for recording_id, origins in newest.items():
        theirs = [origin for origin in origins if origin.pseudonym == person.pseudonym]
        for channel in dict.fromkeys(origin.channel for origin in theirs):
            on_channel = [origin for origin in origins if origin.channel == channel]
            # A model that told the voices apart may have put some of their speech under another id.
            if theirs[0].speaker_guessed or all(origin.pseudonym == person.pseudonym for origin in on_channel):
                traces.speech.append(Stretch(recording_id, channel))  # however it may be cut in future
            else:
                traces.speech += [origin.stretch for origin in theirs if origin.channel == channel]
        if theirs:
            alone = len(theirs) == len(origins) and theirs[0].channel is None
            (traces.own_files if alone else traces.shared_files).add(os.fsdecode(theirs[0].path))

    speech = defaultdict(list)
    for stretch in traces.speech:
        speech[stretch.recording_id].append(stretch)
    for version in folder.versions():
        traces.clips[version] = [
            origin
            for origin in read_provenance(folder.provenance(version))
            if origin.pseudonym == person.pseudonym or any(map(origin.stretch.overlaps, speech[origin.recording_id]))
        ]
        traces.sources.update(origin.source for origin in traces.clips[version])

    for file in unpublished_files(store).values():
        if identity(person) in {identity(speaker) for speaker in file.speakers if speaker}:
            traces.sources.add(file.source)
            (traces.own_files if len(file.speakers) == 1 else traces.shared_files).add(os.fsdecode(file.path))
    return traces
