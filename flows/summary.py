"""A build's summary, for the terminal and for Prefect's UI."""

from importlib.util import find_spec
from pathlib import Path

from corpus.durations import duration
from flows.console import print_table, results
from schemas.summary import Summary

_HEADERS = ("split", "clips", "speech", "speakers", "copies")


def _facts(summary: Summary) -> list[str]:
    def counted(counts: dict[str, int]) -> str:
        return ", ".join(f"{kind} {count:,}" for kind, count in counts.items())

    private = Path(summary.path).parent / "private"
    facts = [
        f"Files: {summary.files_found:,} found, {summary.files_published:,} published,"
        f" {summary.files_rejected:,} rejected",
        f"Speech: {duration(summary.hours_in * 3600)} in, {duration(summary.hours_out * 3600)} out,"
        f" in {summary.clips:,} clips from {summary.speakers or 'unknown'} speakers",
    ]
    if summary.rejects:
        facts.append(f"Rejected: {counted(summary.rejects)} ({private / 'rejected.csv'})")
    if summary.flags:
        facts.append(f"Flagged: {counted(summary.flags)} ({private / 'flagged.csv'})")
    return [*facts, f"Report: {summary.report}"]


def _split_rows(summary: Summary) -> list[tuple[str, ...]]:
    return [
        (name, f"{split.clips:,}", duration(split.seconds), f"{split.speakers:,}", f"{split.copies:,}")
        for name, split in summary.splits.items()
    ]


def as_markdown(summary: Summary) -> str:
    title = f"Published v{summary.version}" if summary.changed else f"No change since v{summary.version}"
    table = [_HEADERS, ("---",) * len(_HEADERS), *_split_rows(summary)]
    # Indented, as a code block: the lines hold paths, which are the user's text.
    lines = [f"    {' '.join(line.split())}" for line in (*_facts(summary), *summary.notes)]
    return "\n".join([f"# {title}", "", *lines, "", *(f"| {' | '.join(row)} |" for row in table)])


def print_summary(summary: Summary) -> None:
    if summary.changed:
        results.print(f"Published v{summary.version} of {summary.name}", style="bold green")
        results.print("\n".join(_facts(summary)))
        print_table(_HEADERS, _split_rows(summary))
    else:
        results.print(f"Nothing changed: v{summary.version} of {summary.name} is current", style="bold")
        results.print(f"Report: {summary.report}")
    for note in summary.notes:
        results.print(note, style="yellow")
    results.print(f"\nLoad it with:\n  from datasets import load_dataset\n  dataset = load_dataset({summary.path!r})")
    if not find_spec("torchcodec"):
        results.print(
            "That decodes audio only with torchcodec, which is not installed. For numpy arrays without it:\n"
            f"  import corpus\n  rows = corpus.stream({summary.path!r})"
        )
