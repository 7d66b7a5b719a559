"""`aswat schedule`: build on a timetable."""

import typer

commands = typer.Typer()
