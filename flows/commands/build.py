"""Build a corpus."""

import os
from pathlib import Path
from typing import Annotated

import typer

commands = typer.Typer()

Out = Annotated[Path | None, typer.Option(metavar="DIR", help="The corpus's folder.  [default: out/NAME]")]
Workers = Annotated[int | None, typer.Option(min=1, help="How many batches run at once.  [default: all cores]")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run batches on this Dask cluster.")]
Untracked = Annotated[bool, typer.Option("--untracked", help="Run without Prefect.")]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


@commands.command()
def demo(out: Out = None, workers: Workers = None, untracked: Untracked = False, json: Json = False) -> None:
    """Build a small corpus from the bundled synthetic sample."""
    import catalog

    build(str(catalog.ROOT / "demo" / "recipe.yaml"), out, workers, untracked, json)


@commands.command()
def build(
    target: Annotated[str, typer.Argument(metavar="RECIPE|FOLDER|NAME", help="NAME is a recipe of the catalog.")],
    out: Out = None,
    workers: Workers = None,
    untracked: Untracked = False,
    json: Json = False,
    resplit: Annotated[bool, typer.Option("--resplit", help="Share out the speakers among the splits anew.")] = False,
    scheduler: Scheduler = None,
) -> None:
    """Build a new version of a corpus, if anything has changed."""
    if scheduler and untracked:
        raise typer.BadParameter("--scheduler runs through Prefect, so it can't be --untracked")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # this process only plans, and idle threads would spin
    import corpus
    import flows.build
    from flows.progress import shown_progress
    from flows.summary import print_summary

    with shown_progress() as progress:
        if untracked:
            summary = corpus.build(target, out, workers=workers, resplit=resplit, progress=progress)
        else:
            summary = flows.build.build(
                target, out, workers=workers, resplit=resplit, scheduler=scheduler, progress=progress
            )
    if json:
        typer.echo(summary.model_dump_json(indent=1))
    else:
        print_summary(summary)
