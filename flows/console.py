"""Results go to stdout, progress and messages to stderr. Users' text is never read as markup."""

from rich.console import Console

results = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
messages = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
