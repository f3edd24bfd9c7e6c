"""The embedding cache on disk: an SQLite file that many processes can share."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np

from refevals._errors import InputError, require
from refevals.models.provider import Vector

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"rfev", "big")
_BUSY_SECONDS = 60


class Embedding(NamedTuple):
    vector: Vector
    pieces: int
    """How many pieces the text was split into."""


class VectorFile:
    """Holds digests and vectors, never a text or a key. No connection outlives its call."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).expanduser().absolute()

    def get(self, digests: Iterable[bytes]) -> dict[bytes, Embedding]:
        query = "SELECT vector, pieces FROM embeddings WHERE digest = ?"
        with self._transaction() as database:
            rows = {digest: database.execute(query, [digest]).fetchone() for digest in digests}
            return {
                digest: Embedding(np.frombuffer(row[0], "<f8"), row[1])
                for digest, row in rows.items()
                if row
            }

    def put(self, embeddings: Mapping[bytes, Embedding]) -> None:
        rows = [
            (digest, vector.astype("<f8").tobytes(), pieces)
            for digest, (vector, pieces) in embeddings.items()
        ]
        with self._transaction() as database:
            database.executemany("INSERT OR REPLACE INTO embeddings VALUES (?, ?, ?)", rows)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=_BUSY_SECONDS)) as database, database:
                database.execute("BEGIN IMMEDIATE")
                self._check_format(database)
                yield database
        except (sqlite3.Error, OSError) as error:
            raise InputError(
                f"The cache {self.path} cannot be used: {error}. Give `cache` another path."
            ) from None

    def _check_format(self, database: sqlite3.Connection) -> None:
        if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
            database.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
            database.execute(
                "CREATE TABLE embeddings"
                " (digest BLOB PRIMARY KEY, vector BLOB NOT NULL, pieces INTEGER NOT NULL)"
            )
        (owner,) = database.execute("PRAGMA application_id").fetchone()
        (version,) = database.execute("PRAGMA user_version").fetchone()
        require(
            owner == _APPLICATION_ID,
            f"{self.path} is another program's database. Give `cache` another path.",
        )
        require(
            version <= FORMAT_VERSION,
            f"The cache {self.path} has format version {version}. Upgrade refevals to open it.",
        )
