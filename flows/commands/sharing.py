"""Push and export releases."""

import typer

commands = typer.Typer()
