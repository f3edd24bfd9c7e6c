"""What our SQLite files share: a mark of what they are, and a version."""

import sqlite3
from pathlib import Path
from typing import NamedTuple

from refevals._errors import InputError, require, warn

UNUSABLE = sqlite3.Error, OSError, InputError
"""What opening, reading or writing such a file can raise."""

_BUSY_SECONDS = 60


class Format(NamedTuple):
    name: str
    mark: bytes
    """Four letters, kept as SQLite's application_id."""
    version: int
    table: str

    def open(self, path: Path) -> sqlite3.Connection:
        """Make the file if it is new. Any other kind of file is refused, and left as it is."""
        path.parent.mkdir(parents=True, exist_ok=True)
        database = sqlite3.connect(path, timeout=_BUSY_SECONDS, check_same_thread=False)
        try:
            if _is_empty(database):
                self._create(database)
            self._check(database)
        except BaseException:
            database.close()
            raise
        return database

    def _create(self, database: sqlite3.Connection) -> None:
        with database:
            database.execute("BEGIN IMMEDIATE")
            if _is_empty(database):  # Another process may have been first.
                database.execute(f"PRAGMA application_id = {int.from_bytes(self.mark, 'big')}")
                database.execute(f"PRAGMA user_version = {self.version}")
                database.execute(f"CREATE TABLE {self.table}")

    def _check(self, database: sqlite3.Connection) -> None:
        (mark,) = database.execute("PRAGMA application_id").fetchone()
        (version,) = database.execute("PRAGMA user_version").fetchone()
        require(mark == int.from_bytes(self.mark, "big"), f"it is not a refevals {self.name}")
        require(version <= self.version, f"its format version, {version}, needs a newer refevals")


class GoingOn:
    """Turns a file's failures into one warning: a full disk must not cost what is in memory."""

    def __init__(self, file: str, outcome: str) -> None:
        self._file, self._outcome, self._has_warned = file, outcome, False

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, __: object) -> bool:
        if not isinstance(error, UNUSABLE):
            return False
        if not self._has_warned:
            warn(f"{self._file} cannot be used: {error}. {self._outcome}")
        self._has_warned = True
        return True


def _is_empty(database: sqlite3.Connection) -> bool:
    return not database.execute("SELECT 1 FROM sqlite_master").fetchone()
