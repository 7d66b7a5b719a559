"""List, compare, check and erase from releases."""

import typer

commands = typer.Typer()
