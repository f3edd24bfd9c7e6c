"""What a source of embeddings must do, and the checks on what it gives."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from refevals._errors import ModelError, redact
from refevals.models.address import Address, read_address

Vector = NDArray[np.float64]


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
    device: str | None = None
    dtype: str | None = None
    prompt: str | None = None
    identify: Callable[[], str] = field(default=str, compare=False, repr=False)
    """Gives what stands for an Embeddings object in a checkpoint, since it has no name."""

    @property
    def address(self) -> Address | None:
        return read_address(self.base_url, self.api_key) if self.base_url else None

    def redact(self, message: str) -> str:
        keys = (key.strip() for key in (self.api_key, self.ad_token) if key)
        return redact(message, *keys, *(self.address.secrets if self.address else ()))

    def prompted(self, texts: list[str]) -> list[str]:
        return [(self.prompt or "") + text for text in texts]


class Provider:
    is_local = False
    takes_batches = True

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
        f"The embedding model's reply is damaged: {problem}. It was not kept. "
        "Try again, and check that the server and the model are meant for embeddings."
    )


def checked_vectors(reply: Any, count: int, width: int | None) -> list[Vector | ModelError]:
    """A fault of the whole reply is raised. A fault of one vector takes that vector's place."""
    try:
        vectors = np.array(reply, dtype=np.float64)
    except (TypeError, ValueError):
        raise damaged("its vectors differ in width or are not numbers") from None
    if vectors.ndim != 2 or len(vectors) != count:
        raise damaged(f"it is not one vector for each of {count} texts")
    if width not in (None, vectors.shape[1]):
        raise damaged(f"its vectors have a width of {vectors.shape[1]}, where {width} is expected")
    outcomes = list(map(_checked, vectors))
    errors = [each for each in outcomes if isinstance(each, ModelError)]
    if len(errors) == count:
        raise errors[0]
    return outcomes


def _checked(vector: Vector) -> Vector | ModelError:
    with np.errstate(all="ignore"):
        norm = vector @ vector
    if not np.isfinite(norm):
        return damaged("a vector holds NaN or infinity")
    return vector.copy() if norm else damaged("a vector is all zeros")
