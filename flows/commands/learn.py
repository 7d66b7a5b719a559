"""Train, score and use recognisers."""

import typer

commands = typer.Typer()
