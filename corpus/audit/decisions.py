"""private/decisions.jsonl: a line for each thing that a person decided. Later lines amend earlier ones."""

import os
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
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

_PART = re.compile(r"#(channel=\d+&?)?(t=[\d.]+,[\d.]+)?$")


def read_decisions(folder: CorpusFolder) -> dict[str, Decision]:
    """What stands for each clip, by its id when it was reviewed, with the newest last."""
    standing: dict[str, Decision] = {}
    for line in _in_force(folder):
        standing[line.clip] = amended(standing.pop(line.clip, None), line)
    return standing


def file_of(decision: Decision) -> str:
    """The name that its source file had when it was reviewed."""
    return _PART.sub("", decision.source)


class Decided:
    """Finds the decision on a published clip, whose times may have moved a little since."""

    def __init__(self, folder: CorpusFolder) -> None:
        self._by_id = read_decisions(folder)
        self._by_recording = defaultdict(list)  # in order of start, each with its age
        for age, decision in enumerate(reversed(self._by_id.values())):
            heard = decision.heard
            self._by_recording[heard.recording_id, heard.channel].append((heard.start, age, decision))
        for decisions in self._by_recording.values():
            decisions.sort()

    def on(self, clip: Origin) -> Decision | None:
        if clip.id in self._by_id:
            return self._by_id[clip.id]
        if not (decisions := self._by_recording.get((clip.recording_id, clip.channel))):
            return None
        seconds = clip.end - clip.start
        near = decisions[bisect_left(decisions, (clip.start - seconds,)) : bisect_left(decisions, (clip.end,))]
        for start, _, decision in sorted(near, key=lambda entry: entry[1]):
            end = decision.heard.end or 0
            if min(end, clip.end) - max(start, clip.start) > 0.6 * max(end - start, seconds):
                return decision
        return None

    def rejects(self, clip: Origin) -> bool:
        decision = self.on(clip)
        return decision is not None and decision.verdict == "reject"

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


def erase_decisions(folder: CorpusFolder, person: Person, speech: Sequence[Stretch], files: Collection[str]) -> None:
    """For `forget`. `files` are the sources in which the person speaks, alone or not."""
    with _only_writer(folder):
        if not folder.decisions.exists():
            return
        recordings = {stretch.recording_id for stretch in speech}

        def is_theirs(line: Decision) -> bool:
            return line.speaker is not None and identity(line.speaker) == identity(person)

        # No version says who speaks in these: a clip that has just been given to them, and one that was rejected.
        # They must stay out, so a reject is left that holds no name and no words.
        unpublished = {
            clip: Decision(clip=clip, verdict="reject", heard=decision.heard)
            for clip, decision in read_decisions(folder).items()
            if is_theirs(decision) or (decision.verdict == "reject" and file_of(decision) in files)
        }
        kept = [
            replace(
                line,
                speaker=None if is_theirs(line) else line.speaker,
                source="" if file_of(line) in files else line.source,
            )
            for line in _in_force(folder)
            if line.clip not in unpublished
            and not (line.heard.recording_id in recordings and any(map(line.heard.overlaps, speech)))
        ]
        write_whole(folder.decisions, _encoded([*kept, *unpublished.values()]))


def _in_force(folder: CorpusFolder) -> list[Decision]:
    """The lines that no later one undoes."""
    undone, lines = set(), []
    for line in reversed(list(_lines(folder))):
        if line.verdict == "undo":
            undone.add(line.clip)
        elif line.clip not in undone and line.follows not in undone:
            lines.append(line)
    return lines[::-1]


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
