"""private/decisions.jsonl: a line for each thing that a person decided. Later lines amend earlier ones."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import msgspec
from msgspec.structs import replace

from corpus.files import write_whole
from corpus.release.folder import CorpusFolder
from corpus.release.provenance import Origin
from corpus.speakers.register import identity
from schemas.audit import Decision
from schemas.errors import AswatError
from schemas.register import Person, Stretch


def read_decisions(folder: CorpusFolder) -> dict[str, Decision]:
    """What stands for each clip, by its id when it was reviewed, with the newest last."""
    standing: dict[str, Decision] = {}
    for line in _lines(folder):
        earlier = standing.pop(line.clip, None)
        if line.verdict != "undo":
            standing[line.clip] = amended(earlier, line)
    return standing


class Decided:
    """Finds the decision on a published clip, whose times may have moved a little since."""

    def __init__(self, folder: CorpusFolder) -> None:
        self._by_id = read_decisions(folder)
        self._by_recording = defaultdict(list)
        for decision in self._by_id.values():
            self._by_recording[decision.heard.recording_id, decision.heard.channel].append(decision)

    def on(self, clip: Origin) -> Decision | None:
        if clip.id in self._by_id:
            return self._by_id[clip.id]
        for decision in reversed(self._by_recording.get((clip.recording_id, clip.channel), ())):
            start, end = decision.heard.start, decision.heard.end or 0
            if min(end, clip.end) - max(start, clip.start) > 0.6 * max(end - start, clip.end - clip.start):
                return decision
        return None

    def settles(self, clip: Origin, flag: str) -> bool:
        decision = self.on(clip)
        return decision is not None and flag in decision.settles


def amended(earlier: Decision | None, later: Decision) -> Decision:
    if earlier is None:
        return later
    kept = {name: getattr(earlier, name) for name in ("verdict", "text", "label", "speaker")}
    kept = {name: value for name, value in kept.items() if getattr(later, name) is None}
    return replace(later, **kept, settles=tuple(dict.fromkeys(earlier.settles + later.settles)))


def save_decisions(folder: CorpusFolder, decisions: Iterable[Decision]) -> None:
    """They are on the disk when this returns."""
    with _only_writer(folder), folder.decisions.open("a+b") as file:
        ended = not file.tell() or os.pread(file.fileno(), 1, file.tell() - 1) == b"\n"  # an editor may leave none
        file.write(b"\n" * (not ended) + _encoded(decisions))
        file.flush()
        os.fsync(file.fileno())


def erase_decisions(folder: CorpusFolder, person: Person, speech: Sequence[Stretch]) -> None:
    """For `forget`. A clip that was said to be theirs, but is not yet published as such, must stay out."""
    with _only_writer(folder):
        if not folder.decisions.exists():
            return
        recordings = {stretch.recording_id for stretch in speech}

        def is_theirs(line: Decision) -> bool:
            return line.speaker is not None and identity(line.speaker) == identity(person)

        given = {clip: line for clip, line in read_decisions(folder).items() if is_theirs(line)}
        kept = [
            replace(line, speaker=None) if is_theirs(line) else line
            for line in _lines(folder)
            if line.clip not in given
            and not (line.heard.recording_id in recordings and any(map(line.heard.overlaps, speech)))
        ]
        kept += [Decision(clip=clip, verdict="reject", heard=line.heard) for clip, line in given.items()]
        write_whole(folder.decisions, _encoded(kept))


def _lines(folder: CorpusFolder) -> Iterator[Decision]:
    if not folder.decisions.exists():
        return
    decoder = msgspec.json.Decoder(Decision)
    try:
        lines = folder.decisions.read_text("utf-8-sig").split("\n")
    except UnicodeDecodeError:
        raise AswatError(f"{folder.decisions} is not UTF-8; save it as that") from None
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                yield decoder.decode(line)
        except msgspec.DecodeError as error:
            raise AswatError(f"{folder.decisions}, line {number}: {error}; mend the line or delete it") from None


def _encoded(decisions: Iterable[Decision]) -> bytes:
    return b"".join(msgspec.json.format(msgspec.json.encode(decision), indent=0) + b"\n" for decision in decisions)


@contextmanager
def _only_writer(folder: CorpusFolder) -> Iterator[None]:
    """Not the folder's lock, so that a review can go on during a build."""
    from filelock import FileLock

    with FileLock(folder.private / "decisions.lock"):
        yield
