"""Erasing a speaker from every version, copy, cache and report in a corpus's folder, and keeping them out."""

import re
import secrets
import shutil
from contextlib import closing
from pathlib import Path

from corpus.audit.decisions import erase_decisions
from corpus.ingest.sources.erasing import erase_copies, erase_rows
from corpus.pipeline.listening.passes import TABLES
from corpus.pipeline.sound_index import Holding, in_sequence
from corpus.pipeline.store import Store
from corpus.pipeline.traces import Traces, find_person, find_traces, unpublished_files
from corpus.release.erase import Eraser
from corpus.release.exports.record import export_notes
from corpus.release.folder import CorpusFolder
from corpus.release.hub.ledger import owed_notes
from corpus.release.notices import read_notices, write_notices
from corpus.release.provenance import read_provenance, write_provenance
from corpus.release.reader import open_release
from corpus.speakers.register import load_register, name_token, save_register
from corpus.text.prepared import PreparedText
from schemas.manifest import Shard
from schemas.records import Speaker
from schemas.register import Forgotten, Person, Register


def forget(path: str | Path, speaker: str, *, confirm: bool = False) -> Traces:
    """Find what the corpus holds of a speaker and, if `confirm`, erase it. There is no way back."""
    folder = CorpusFolder.existing(path)
    with folder.locked(), closing(Store(folder.cache)) as store:
        register = load_register(folder)
        if any(entry.erased and entry.pseudonym == speaker for entry in register.forgotten):
            return Traces(speaker)
        person = find_person(register, store, speaker)
        traces = find_traces(folder, store, person)
        if confirm:
            if all(entry.pseudonym != person.pseudonym for entry in register.forgotten):
                salt = secrets.token_hex(16)
                token = name_token(Speaker(person.scope, person.name), salt)
                register.forgotten.append(Forgotten(person.pseudonym, salt, token, traces.speech))
                save_register(folder, register)  # from here on, a build finishes the job if this is interrupted
            finish_erasing(folder, register, store)
        traces.elsewhere = owed_notes(folder, register) + export_notes(folder)
        return traces


def finish_erasing(folder: CorpusFolder, register: Register, store: Store) -> None:
    """Every step can be repeated, and what a step needs in order to find its traces is erased after it."""
    for entry in register.forgotten:
        if not entry.erased:
            person = next(person for person in register.people if person.pseudonym == entry.pseudonym)
            traces = find_traces(folder, store, person, entry.speech)
            erase_copies(folder.root, traces.own_files)
            erase_rows(folder.root)
            _erase_from_notices(folder, person, traces)
            erase_decisions(folder, person, traces.speech, traces.sources)
            _erase_from_caches(folder, store, traces)
            _erase_from_versions(folder, store, traces, len(register.forgotten))
            register.people.remove(person)
            register.assignment.speakers.pop(person.pseudonym, None)
            entry.erased = True
            save_register(folder, register)


def _erase_from_notices(folder: CorpusFolder, person: Person, traces: Traces) -> None:
    name = re.compile(rf"(?<![^\W_]){re.escape(person.name)}(?![^\W_])")
    for path, header in ((folder.rejected, "reason"), (folder.flagged, "flag")):
        kept = [
            notice
            for notice in read_notices(path)
            if not name.search(f"{notice.source} {notice.detail}")
            and not any(source in notice.source or source in notice.detail for source in traces.sources)
        ]
        write_notices(path, header, kept)


def _erase_from_caches(folder: CorpusFolder, store: Store, traces: Traces) -> None:
    for derived in (folder.cache / "audio", *folder.derived, *folder.private.glob("hubs/*/restored")):
        shutil.rmtree(derived, ignore_errors=True)
    last = open_release(folder.latest)
    theirs = {stretch.recording_id for stretch in traces.speech}
    # What a model heard in a recording that was never published can't be traced to a speaker, so that goes too.
    others = {origin.recording_id for origin in read_provenance(folder.provenance(last.manifest.version))} - theirs
    for kind in ("analysis", *TABLES):
        findings = store.table(kind, object)
        findings.keep_only({key for key in findings if key.partition("/")[0] in others})
    unpublished = unpublished_files(store)
    unpublished.keep_only({key for key, file in unpublished.items() if file.source not in traces.sources})

    # A transcript stays only if somebody else said it too.
    gone = {origin.id for origin in traces.clips[last.manifest.version]}
    rows = (row for shard in last.shards(augmented=False) for row in last.rows(shard, ["id", "text_diacritized"]))
    said = {row["text_diacritized"] for row in rows if row["id"] not in gone}
    texts = store.table("text", PreparedText)
    texts.keep_only({key for key, text in texts.items() if text.diacritized in said})


def _erase_from_versions(folder: CorpusFolder, store: Store, traces: Traces, erasures: int) -> None:
    holdings = store.table("holding", Holding)

    def keep_indexed(old: Shard, new: Shard, path: Path, kept: list[bool]) -> None:
        """So that the next build need not render the other speakers in this shard again."""
        if holding := holdings.get(Path(old.path).name):
            sounds = in_sequence([sound for sound in holding.sounds if kept[sound.first_row]])
            holdings.put({Path(new.path).name: Holding.of(path, sounds, new)})

    eraser = Eraser(folder, keep_indexed)
    for version, origins in traces.clips.items():
        clip_ids = {origin.id for origin in origins}
        eraser.erase(version, clip_ids, erasures)
        provenance = folder.provenance(version)
        write_provenance(provenance, (origin for origin in read_provenance(provenance) if origin.id not in clip_ids))
    for stray in set(folder.provenance(0).parent.iterdir()) - set(map(folder.provenance, traces.clips)):
        stray.unlink()  # of a version that was deleted by hand, or never appeared
    holdings.keep_only({Path(shard.path).name for shard in open_release(folder.latest).manifest.shards})
