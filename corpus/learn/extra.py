"""The libraries that only `aswat[learn]` installs."""

from collections.abc import Iterator
from contextlib import contextmanager

from schemas.errors import AswatError


@contextmanager
def needing_the_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise AswatError(f"this needs {error.name}: pip install 'aswat[learn]'") from error
