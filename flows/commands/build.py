"""Build a corpus."""

import typer

commands = typer.Typer()
