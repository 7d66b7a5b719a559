"""`aswat init`: inspect a folder and write its recipe. `aswat schema`: what a recipe may say."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from flows.console import results

commands = typer.Typer()


@commands.command()
def init(
    folder: Annotated[Path, typer.Argument(help="The folder of recordings.")],
    to: Annotated[Path | None, typer.Option(help="Write the recipe and sheets here, not into the folder.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace an existing recipe. Sheets are kept.")] = False,
) -> None:
    """Say what a folder holds, and write a commented recipe with sheets to fill in."""
    from corpus.ingest.setup.findings import findings
    from corpus.ingest.setup.scaffold import check_room, write_scaffold
    from corpus.ingest.setup.survey import survey

    check_room(to or folder, force)
    found = survey(folder)
    for heading, line in findings(found):
        results.print(f"{heading:<9} {line}")
    written = write_scaffold(found, to or folder)
    results.print()
    for path in written:
        results.print(f"Wrote {path}")
    results.print(f"Look the recipe over, fill in what you know, then run: aswat build {shlex.quote(str(written[0]))}")


@commands.command()
def schema() -> None:
    """Print the JSON Schema of recipes, for editors."""
    from schemas.json_schema import recipe_schema

    typer.echo(recipe_schema().encode())
