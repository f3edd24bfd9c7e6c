"""What a source of embeddings must do, and the checks on what it gives."""

import asyncio
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

import numpy as np
from numpy.typing import NDArray

from refevals._errors import ModelError

Vector = NDArray[np.float64]


class TooLargeError(ModelError):
    """The request held too many texts, or one that is too long."""


@dataclass(frozen=True)
class Connection:
    """Everything that decides which provider is made, and how it is reached."""

    model: Any
    base_url: str | None = field(repr=False)
    api_key: str | None = field(repr=False)
    dimensions: int | None
    timeout: float
    max_retries: int
    api_version: str | None = None
    ad_token: str | None = field(default=None, repr=False)

    @property
    def address(self) -> str | None:
        """base_url without the parts that can hold a key."""
        if not self.base_url:
            return None
        parts = urlsplit(self.base_url)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"


class Provider:
    is_local = False

    def __init__(self, connection: Connection) -> None:
        self.connection = connection

    def revision(self) -> str | None:
        return None

    def fits(self, text: str) -> bool:
        """False if the model would cut the text. A service says so by refusing it instead."""
        return True

    def fetch(self, texts: list[str]) -> Any:
        """One list of numbers for each text, or a ModelError."""
        raise NotImplementedError

    async def afetch(self, texts: list[str]) -> Any:
        return await asyncio.to_thread(self.fetch, texts)


def damaged(problem: str) -> ModelError:
    return ModelError(
        f"The embedding model's reply is damaged: {problem}. Nothing from it was kept. "
        "Try again, and check that the server and the model are meant for embeddings."
    )


def checked_vectors(reply: Any, count: int, width: int | None) -> list[Vector]:
    try:
        vectors = np.array(reply, dtype=np.float64)
    except (TypeError, ValueError):
        raise damaged("its vectors differ in width or are not numbers") from None
    if vectors.ndim != 2 or len(vectors) != count:
        raise damaged(f"it is not one vector for each of {count} texts")
    if width not in (None, vectors.shape[1]):
        raise damaged(f"its vectors have a width of {vectors.shape[1]}, where {width} is expected")
    norms = np.einsum("ij,ij->i", vectors, vectors)
    if not np.isfinite(norms).all():
        raise damaged("a vector holds NaN or infinity")
    if not norms.all():
        raise damaged("a vector is all zeros")
    return [vector.copy() for vector in vectors]
