"""The checkpoint on disk: judges' and models' results, each stored as it arrives."""

import os
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from refevals._errors import InputError
from refevals.running.database import UNUSABLE, Format, GoingOn

_FORMAT = Format(
    "checkpoint",
    b"rfck",
    1,
    "results (number INTEGER PRIMARY KEY, digest BLOB UNIQUE NOT NULL, value BLOB NOT NULL)",
)


class Checkpoint:
    """One run's view of the file, for all its threads. Each process opens the file for itself."""

    def __init__(self, path: Path, stored_before: int) -> None:
        self.path = path
        self.stored_before = stored_before
        """How many results earlier runs left. They are numbered from 1."""
        self._reused: set[int] = set()
        self._lock = threading.Lock()
        self._database: sqlite3.Connection | None = None
        self._going_on = GoingOn(f"The checkpoint {path}", "The run goes on.")

    @classmethod
    def at(cls, path: str | os.PathLike[str]) -> "Checkpoint":
        """Fails now, before any work is done that could be lost."""
        checkpoint = cls(Path(path).expanduser().absolute(), 0)
        try:
            with checkpoint._connection() as database:
                # Writing the version again shows whether the file can be written.
                database.execute(f"PRAGMA user_version = {_FORMAT.version}")
                (last,) = database.execute("SELECT max(number) FROM results").fetchone()
        except UNUSABLE as error:
            raise InputError(
                f"The checkpoint {path} cannot be used: {error}. Give it another path."
            ) from None
        finally:
            checkpoint.close()  # An open connection must not be inherited by a forked worker.
        checkpoint.stored_before = last or 0
        return checkpoint

    def __reduce__(self) -> tuple[Any, ...]:
        return Checkpoint, (self.path, self.stored_before)

    def get(self, digests: Iterable[bytes]) -> dict[bytes, bytes]:
        query = "SELECT number, value FROM results WHERE digest = ?"
        found = {}
        with self._going_on, self._connection() as database:
            for digest in digests:
                for number, value in database.execute(query, [digest]):
                    found[digest] = value
                    if number <= self.stored_before:
                        self._reused.add(number)
        return found

    def put(self, results: Mapping[bytes, bytes]) -> None:
        statement = "INSERT OR IGNORE INTO results (digest, value) VALUES (?, ?)"
        with self._going_on, self._connection() as database:
            database.executemany(statement, results.items())

    def forget(self, digests: Iterable[bytes]) -> None:
        with self._going_on, self._connection() as database:
            database.executemany("DELETE FROM results WHERE digest = ?", zip(digests))

    def take_reused(self) -> set[int]:
        """The numbers of the results that were reused since the last call."""
        with self._lock:
            reused, self._reused = self._reused, set()
        return reused

    def close(self) -> None:
        """Any later use opens the file again."""
        with self._lock:
            if self._database:
                self._database.close()
            self._database = None

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            if self._database is None:
                self._database = _FORMAT.open(self.path)
                # A write-ahead log survives a kill without waiting for the disk on each result.
                self._database.execute("PRAGMA journal_mode = WAL")
                self._database.execute("PRAGMA synchronous = NORMAL")
            with self._database:
                yield self._database
