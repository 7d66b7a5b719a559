"""Accounting for every file found: it is published, or rejected with a reason."""

from collections import defaultdict
from collections.abc import Collection

from schemas.records import Notice, Plan

# Left out on purpose or with nothing lost, so they are no sign of a broken source.
EXCUSED = frozenset({"no_consent", "forgotten", "duplicate", "not_in_splits", "not_validated", "rejected_in_review"})
FORGOTTEN_SOURCE = "(withheld)"  # the file's name may be the speaker's


class Ledger:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._dropped: defaultdict[str, list[tuple[str, str, str]]] = defaultdict(list)
        self._flags = dict.fromkeys(plan.flagged, 0.0)
        self._settled: set[tuple[str, str]] = set()
        self.decoded: dict[str, float] = {}  # the seconds of each source that was decoded

    @property
    def files_found(self) -> int:
        return len(self.plan.recordings) + len(self.plan.rejected)

    def drop(self, source: str, reason: str, detail: str, part: str = "") -> None:
        """Leave out a file, or the part of it that `part_name` names."""
        self._dropped[source].append((part, reason, detail))

    def flag(self, source: str, flag: str, detail: str, suspicion: float = 0.0) -> None:
        self._flags[Notice(source, flag, detail)] = suspicion

    def settle(self, source: str, flag: str) -> None:
        """A person has listened, so this flag is no longer raised."""
        self._settled.add((source, flag))

    def rejected_files(self, published: Collection[str]) -> list[Notice]:
        """One row for each file of which nothing is published."""
        rows = list(self.plan.rejected)
        for recording in self.plan.recordings:
            if recording.source not in published:
                drops = self._dropped[recording.source]
                _, reason, detail = min(drops, key=lambda drop: (drop[1] != "forgotten", drop[1] in EXCUSED))
                rows.append(Notice(recording.source, reason, detail))
        return sorted(map(_discreet, rows), key=_order)

    def rejected_parts(self, published: Collection[str]) -> list[Notice]:
        drops = ((source, *drop) for source, drops in self._dropped.items() if source in published for drop in drops)
        return sorted((_discreet(Notice(source + part, *why)) for source, part, *why in drops), key=_order)

    def flags(self) -> list[Notice]:
        """The most suspicious first."""
        forgotten = {s for s, drops in self._dropped.items() if all(drop[1] == "forgotten" for drop in drops) and drops}
        raised = (f for f in self._flags if f.source not in forgotten and (f.source, f.kind) not in self._settled)
        return sorted(raised, key=lambda flag: (-self._flags[flag], _order(flag)))


def part_name(channel: int | None, seconds: tuple[float, float] | None) -> str:
    """What follows a file's name to point at a part of it, in the manner of a media fragment."""
    fields = [] if channel is None else [f"channel={channel + 1}"]
    fields += [f"t={seconds[0]:.2f},{seconds[1]:.2f}"] if seconds else []
    return f"#{'&'.join(fields)}" if fields else ""


def _discreet(notice: Notice) -> Notice:
    return Notice(FORGOTTEN_SOURCE, notice.kind, notice.detail) if notice.kind == "forgotten" else notice


def _order(notice: Notice) -> tuple[str, str, str]:
    return notice.source, notice.kind, notice.detail
