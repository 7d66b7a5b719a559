"""A push as the terminal shows it."""

import warnings
from pathlib import Path
from typing import Any

from huggingface_hub.utils import disable_progress_bars, logging
from rich.filesize import decimal

from corpus.release.hub.pushing import PushReport, push
from flows.console import results


def quiet_push(corpus: str | Path, repo: str, **options: Any) -> PushReport:
    """The client's own bars, warnings and notices of retries are not shown."""
    disable_progress_bars()
    logging.set_verbosity_error()
    with warnings.catch_warnings(action="ignore"):
        return push(corpus, repo, **options)


def outcome(report: PushReport) -> str:
    place = f"{report.url} ({'private' if report.private else 'public'})"
    if not report.pushed and not report.shards:
        return f"Nothing to push: {place} has {f'v{report.version}' if report.version else 'no version'}"
    versions = ", ".join(f"v{version}" for version in report.pushed or [report.version])
    shards = f"{report.shards:,} new shard{'' if report.shards == 1 else 's'}, {decimal(report.bytes)}"
    return f"{'Purged, and pushed' if report.purged else 'Pushed'} {versions} to {place}: {shards}"


def print_push(report: PushReport) -> None:
    results.print(outcome(report), style="bold green" if report.pushed else "bold")
    for note in report.notes:
        results.print(note, style="yellow")
    if report.pushed:
        results.print(f'\nLoad it with:\n  dataset = load_dataset("{report.repo}", revision="v{report.version}")')
