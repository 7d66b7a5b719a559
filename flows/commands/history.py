"""List, compare, check and erase from releases."""

import json as jsonlib
from pathlib import Path
from typing import Annotated

import typer

import corpus
from corpus.durations import duration
from flows.commands.build import Json
from flows.console import print_table, results
from schemas.errors import AswatError

commands = typer.Typer()

Corpus = Annotated[Path, typer.Argument(metavar="DIR", help="The folder that `aswat build --out` wrote.")]
Yes = Annotated[bool, typer.Option("--yes", help="Do it. Without this, only show what would be deleted.")]
_MOST_LISTED = 10


@commands.command()
def versions(folder: Corpus, json: Json = False) -> None:
    """List a corpus's versions."""
    manifests = corpus.versions(folder)
    if json:
        typer.echo(jsonlib.dumps([m.model_dump(mode="json", exclude={"shards"}) for m in manifests], indent=1))
        return
    rows, seen = [], set()
    for manifest in manifests:
        splits = manifest.splits.values()
        new = {shard for shard in manifest.shards if shard not in seen}
        seen |= new
        rows.append(
            (
                f"v{manifest.version}",
                manifest.created[:16].replace("T", " "),
                f"{sum(split.clips for split in splits):,}",
                duration(sum(split.seconds for split in splits)),
                f"{sum(split.copies for split in splits):,}",
                f"{sum(shard.bytes for shard in new) / 1e6:,.1f} MB",
            )
        )
    print_table(("version", "created (UTC)", "clips", "speech", "copies", "added on disk"), rows)


@commands.command()
def diff(
    folder: Corpus,
    old: Annotated[str, typer.Argument(help="A version, such as v1.")],
    new: Annotated[str, typer.Argument()] = "latest",
    json: Json = False,
) -> None:
    """Show what changed between two versions."""
    found = corpus.diff(folder, old, new)
    if json:
        typer.echo(found.model_dump_json(indent=1))
        return
    changes = {"added": found.added, "removed": found.removed, "changed": found.changed}
    print_table(
        (f"v{found.old} to v{found.new}", "clips", "speech", "speakers"),
        [(name, f"{c.clips:,}", duration(c.hours * 3600), f"{len(c.speakers):,}") for name, c in changes.items()],
    )
    for name, change in changes.items():
        if change.speakers:
            results.print(f"Speakers {name}: {_some(change.speakers)}")
    if found.columns:
        results.print("Columns changed: " + ", ".join(f"{name} ({count:,})" for name, count in found.columns.items()))
    if found.copies[0] != found.copies[1]:
        results.print("Augmented copies: {:,} -> {:,}".format(*found.copies))
    elif found.copies_changed:
        results.print("Augmented copies: as many as before, but some differ")
    for key, values in found.settings.items():
        results.print(f"{key}: " + " -> ".join(jsonlib.dumps(value, ensure_ascii=False) for value in values))


@commands.command()
def verify(folder: Corpus) -> None:
    """Check every version's checksums and schemas, and that nothing leaks between splits."""
    problems = corpus.verify(folder)
    for version, found in problems.items():
        for problem in found or ["sound"]:
            results.print(f"{version}: {problem}", style="red" if found else None)
    if any(problems.values()):
        raise typer.Exit(1)


@commands.command()
def prune(
    folder: Corpus, keep: Annotated[int, typer.Option(min=1, help="How many of the newest to keep.")], yes: Yes = False
) -> None:
    """Delete old versions."""
    old = ", ".join(f"v{version}" for version in corpus.prune(folder, keep, confirm=yes))
    if old and not yes:
        raise AswatError(f"this would delete {old}; add --yes to do it")
    results.print(f"Deleted {old}" if old else "There is nothing to prune")


@commands.command()
def forget(
    folder: Corpus,
    speaker: Annotated[str, typer.Option(metavar="ID", help="Their own id, or pseudonym.")],
    yes: Yes = False,
) -> None:
    """Erase a speaker from every local version and cache, and keep them out of later builds."""
    traces = corpus.forget(folder, speaker, confirm=yes)
    results.print(f"{'Erased' if yes else 'This would erase'} {traces.pseudonym}, with the copies of their clips:")
    print_table(
        ("version", "clips", "speech"),
        [
            (f"v{version}", f"{len(clips):,}", duration(sum(clip.end - clip.start for clip in clips)))
            for version, clips in traces.clips.items()
        ],
    )
    if remaining := sorted(path for path in traces.own_files | traces.shared_files if Path(path).exists()):
        results.print(f"These recordings hold their voice{'; deleting them is up to you' * yes}: {_some(remaining)}")
    if not yes:
        raise AswatError("nothing was erased; add --yes to do it. It can't be undone")
    results.print("\n".join([*traces.elsewhere, "Models that were trained on them are not changed."]), style="yellow")


def _some(names: list[str]) -> str:
    return ", ".join(names[:_MOST_LISTED]) + (f" and {len(names) - _MOST_LISTED:,} more" * (len(names) > _MOST_LISTED))
