"""Push and export releases."""

import sys
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from flows.commands.build import Json
from flows.commands.history import Corpus
from flows.console import messages, print_table, results

if TYPE_CHECKING:
    from corpus.release.hub.purging import Purge

commands = typer.Typer()

Public = Annotated[bool, typer.Option("--public", help="Create the repository public, or push to one that is.")]


@commands.command()
def push(
    corpus: Corpus,
    repo: Annotated[str, typer.Option(metavar="ORG/NAME", help="The dataset's repository on the hub.")],
    public: Public = False,
    since: Annotated[str | None, typer.Option(metavar="VERSION", help="Leave out the versions before this.")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Confirm a purge of forgotten speakers, if one is owed.")] = False,
    json: Json = False,
) -> None:
    """Push new versions to the Hugging Face Hub, or to HF_ENDPOINT. A new repository is private."""
    from corpus.release.folder import CorpusFolder
    from flows.progress import shown_progress
    from flows.pushing import print_push, quiet_push

    def confirm(purge: "Purge") -> bool:
        messages.print(_described(purge))
        return yes or (sys.stdin.isatty() and typer.confirm("Purge now?", err=True))

    first = CorpusFolder.existing(corpus).version_named(since) if since else 1
    with ExitStack() as stack:
        # The bars would draw over the question, which comes before any progress.
        bars = cache(lambda: stack.enter_context(shown_progress()))
        report = quiet_push(corpus, repo, public=public, since=first, purge=confirm, progress=lambda *at: bars()(*at))
    if json:
        typer.echo(report.model_dump_json(indent=1))
    else:
        print_push(report)


def _described(purge: "Purge") -> str:
    def listed(versions: list[int]) -> str:
        return ", ".join(f"v{version}" for version in versions)

    lines = [
        f"A purge removes {', '.join(purge.speakers)} from {purge.url}. It can't be undone:",
        "  - the history of the main branch is replaced; other people's files stay, but not their past revisions",
        "  - the shards that held the speaker are destroyed",
    ]
    if purge.versions:
        lines.append(f"  - new commits and tags are made for {listed(purge.versions)}")
    if purge.pruned:
        lines.append(f"  - what is pruned here is downloaded first, to be put back: {listed(purge.pruned)}")
    return "\n".join(lines)


@commands.command()
def export(
    corpus: Annotated[Path, typer.Argument(metavar="DIR", help="A corpus's folder, or one version such as DIR/v2.")],
    format: Annotated[Literal["kaldi", "nemo", "lhotse", "audiofolder"], typer.Option(help="The layout to write.")],
    to: Annotated[Path, typer.Option(metavar="PATH", help="A new or empty folder.")],
    split: Annotated[Literal["train", "validation", "test"] | None, typer.Option(help="Only this split.")] = None,
    original: Annotated[bool, typer.Option("--original", help="Leave out the augmented copies.")] = False,
    text: Annotated[
        Literal["normalized", "supplied", "diacritized", "phonemes"], typer.Option(help="The form of the transcripts.")
    ] = "normalized",
) -> None:
    """Write a release as sound files, with the lists that another toolkit reads."""
    from corpus.release.exports import exporting
    from flows.progress import shown_progress

    with shown_progress() as progress:
        done = exporting.export(corpus, format, to, split=split, augmented=not original, text=text, progress=progress)
    results.print(f"Exported v{done.version} as {format} to {done.path}", style="bold green")
    print_table(("folder", "clips"), [(name, f"{clips:,}") for name, clips in done.sets.items()])
