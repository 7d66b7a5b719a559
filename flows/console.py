"""Results go to stdout, progress and messages to stderr. Users' text is never read as markup."""

from collections.abc import Iterable, Sequence

from rich.console import Console

results = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
messages = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def print_table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """The first column names a row, and the others are its figures."""
    from rich.table import Table

    table = Table(box=None, padding=(0, 2), pad_edge=False)
    for index, header in enumerate(headers):
        table.add_column(header, justify="right" if index else "left", overflow="fold")
    for row in rows:
        table.add_row(*row)
    results.print(table)
