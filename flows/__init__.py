"""Prefect flows and the `aswat` command."""
