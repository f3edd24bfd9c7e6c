"""The embedding cache on disk: an SQLite file that many processes can share."""

import os
from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np

from refevals.models.provider import Vector
from refevals.running.database import Format, GoingOn

_FORMAT = Format(
    "cache",
    b"rfev",
    1,
    "embeddings (digest BLOB PRIMARY KEY, vector BLOB NOT NULL, pieces INTEGER NOT NULL)",
)


class Embedding(NamedTuple):
    vector: Vector
    pieces: int
    """How many pieces the text was split into."""

    def to_bytes(self) -> bytes:
        """As a checkpoint stores it."""
        return np.append(self.vector, self.pieces).astype("<f8").tobytes()

    @classmethod
    def from_bytes(cls, stored: bytes) -> "Embedding":
        numbers = np.frombuffer(stored, "<f8")
        return cls(numbers[:-1], int(numbers[-1]))


class VectorFile:
    """Holds digests and vectors, never a text or a key. No connection outlives its call."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).expanduser().absolute()
        self._going_on = GoingOn(
            f"The cache {self.path}",
            "Scoring goes on, but new vectors are not kept. Give `cache` another path.",
        )

    def get(self, digests: Iterable[bytes]) -> dict[bytes, Embedding]:
        query = "SELECT vector, pieces FROM embeddings WHERE digest = ?"
        found = {}
        with self._going_on, closing(_FORMAT.open(self.path)) as database:
            database.execute("BEGIN")  # One lock for all the look-ups.
            for digest in digests:
                for vector, pieces in database.execute(query, [digest]):
                    found[digest] = Embedding(np.frombuffer(vector, "<f8"), pieces)
        return found

    def put(self, embeddings: Mapping[bytes, Embedding]) -> None:
        rows = [
            (digest, vector.astype("<f8").tobytes(), pieces)
            for digest, (vector, pieces) in embeddings.items()
        ]
        with self._going_on, closing(_FORMAT.open(self.path)) as database, database:
            database.executemany("INSERT OR REPLACE INTO embeddings VALUES (?, ?, ?)", rows)
