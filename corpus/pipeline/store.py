"""The results of finished work, kept between builds. Only the process that holds the folder's lock opens it."""

import sqlite3
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from schemas.errors import AswatError

Value = TypeVar("Value")


class Store:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._path = folder / "store.sqlite"
        self._postponed: list[tuple[str, str]] | None = None
        try:
            self._open()
        except sqlite3.OperationalError as error:
            raise AswatError(f"{self._path} can't be written: {error}") from error
        except sqlite3.DatabaseError:  # damaged; it is only a cache
            self._path.unlink()
            self._open()

    def _open(self) -> None:
        self._database = sqlite3.connect(self._path, check_same_thread=False)
        self._database.execute("PRAGMA secure_delete = ON")  # what `forget` deletes must not linger in free pages
        self._database.execute("CREATE TABLE IF NOT EXISTS cache (kind, key, value, PRIMARY KEY (kind, key))")

    def table(self, kind: str, value_type: type[Value]) -> "Table[Value]":
        return Table(self, kind, value_type)

    def postpone_removals(self) -> None:
        """A build that is refused because a disk wasn't mounted must not cost the work done on that disk's files."""
        self._postponed = []

    def remove_postponed(self) -> None:
        postponed, self._postponed = self._postponed or [], None
        self._remove(postponed)

    def _remove(self, kinds_and_keys: list[tuple[str, str]]) -> None:
        if self._postponed is None:
            self._write("DELETE FROM cache WHERE kind = ? AND key = ?", kinds_and_keys)
        else:
            self._postponed += kinds_and_keys

    def _write(self, statement: str, rows: list) -> None:
        try:
            with self._database:
                self._database.executemany(statement, rows)
        except sqlite3.OperationalError as error:
            raise AswatError(f"the build's cache can't be written: {error}") from error

    def close(self) -> None:
        self._database.close()


class Table(Mapping[str, Value], Generic[Value]):
    """One kind of result, read whole when opened and written through."""

    def __init__(self, store: Store, kind: str, value_type: type[Value]) -> None:
        self._store, self._kind = store, kind
        self._values: dict[str, Value] = {}
        self._outdated: list[str] = []
        decoder = msgspec.msgpack.Decoder(value_type)
        for key, value in store._database.execute("SELECT key, value FROM cache WHERE kind = ?", (kind,)):
            try:
                self._values[key] = decoder.decode(value)
            except msgspec.DecodeError:  # another version of Aswat wrote it
                self._outdated.append(key)

    def put(self, values: Mapping[str, Value]) -> None:
        rows = [(self._kind, key, msgspec.msgpack.encode(value)) for key, value in values.items()]
        self._store._write("REPLACE INTO cache VALUES (?, ?, ?)", rows)
        self._values.update(values)

    def keep_only(self, keys: Collection[str]) -> None:
        stale = [key for key in (*self._values, *self._outdated) if key not in keys]
        self._store._remove([(self._kind, key) for key in stale])
        self._values = {key: value for key, value in self._values.items() if key in keys}

    def __getitem__(self, key: str) -> Value:
        return self._values[key]

    def __contains__(self, key: object) -> bool:
        return key in self._values

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)
