"""The `aswat` command."""

import gc
import sys

import typer

from flows.commands import audit, build, history, init, learn, schedule, sharing, text
from flows.console import messages
from schemas.errors import AswatError

app = typer.Typer(
    help="Turn raw Arabic recordings into a versioned, documented dataset.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for group in (build, init, history, audit, sharing, schedule, text, learn):
    app.add_typer(group.commands)


def main() -> None:
    gc.set_threshold(100_000)  # a build keeps its many records, so looking through them often is wasted
    try:
        app()
    except (AswatError, OSError) as error:
        messages.print(f"Error: {error}", style="red")
        sys.exit(1)
    finally:
        gc.freeze()  # or the interpreter would look through them all once more as it ends
