"""Audit, report on and review a corpus."""

import typer

commands = typer.Typer()
