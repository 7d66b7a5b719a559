"""`aswat init`: inspect a folder and write its recipe."""

import typer

commands = typer.Typer()
