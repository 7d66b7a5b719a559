"""`aswat text`: normalise, diacritize and phonemize."""

import typer

commands = typer.Typer()
