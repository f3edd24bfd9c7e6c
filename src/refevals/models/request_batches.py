"""Which requests to make for some texts, and how their replies add up. It makes none itself."""

import re
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from refevals._errors import ModelError
from refevals.models.provider import TooLargeError, Vector
from refevals.models.vector_file import Embedding

# No token is shorter than a byte, so this stays within OpenAI's 300,000 tokens a request.
_REQUEST_BYTES = 300_000
# A server that refuses so short a text is objecting to something else.
_SHORTEST_TO_HALVE = 64
_BREAKS = re.compile(r"[.!?]\s|[。！？\n]"), re.compile(r"[\s，、；]")


def halve(text: str) -> list[str]:
    """Cut near the middle: between sentences if possible, or else between words."""
    middle, reach = len(text) // 2, len(text) // 8
    for pattern in _BREAKS:
        if ends := [
            match.end() for match in pattern.finditer(text, middle - reach, middle + reach)
        ]:
            middle = min(ends, key=lambda end: abs(end - len(text) // 2))
            break
    return [half for half in (text[:middle], text[middle:]) if half.strip()]


class Plan:
    def __init__(self, texts: Iterable[str], fits: Callable[[str], bool], batch_size: int) -> None:
        self._waiting = list(texts)
        self._halves: dict[str, list[str]] = {}
        self._outcomes: dict[str, Vector | ModelError] = {}
        pieces = dict.fromkeys(piece for text in self._waiting for piece in self._fit(text, fits))
        self.requests = list(_batches(pieces, batch_size))

    def accept(self, request: list[str], vectors: list[Vector]) -> None:
        self._outcomes.update(zip(request, vectors, strict=True))

    def reject(self, request: list[str], error: ModelError) -> None:
        too_large = isinstance(error, TooLargeError)
        if too_large and len(request) > 1:
            # Longest first, so that texts that are too long end up together.
            request, middle = sorted(request, key=len, reverse=True), len(request) // 2
            self.requests += request[:middle], request[middle:]
        elif too_large and len(request[0]) >= _SHORTEST_TO_HALVE:
            self._halves[request[0]] = halve(request[0])
            self.requests += ([half] for half in self._halves[request[0]])
        else:
            self._outcomes.update(dict.fromkeys(request, error))
            if too_large:  # Halving further would only multiply the refusals.
                self._abandon_texts_with(request[0], error)

    def take_finished(self) -> dict[str, Embedding | ModelError]:
        """The texts that have been settled since the last call."""
        finished = {text: outcome for text in self._waiting if (outcome := self._pool(text))}
        self._waiting = [text for text in self._waiting if text not in finished]
        return finished

    def _abandon_texts_with(self, piece: str, error: ModelError) -> None:
        lost = {
            other
            for text in self._waiting
            if piece in (pieces := list(self._pieces(text)))
            for other in pieces
        }
        self._outcomes = dict.fromkeys(lost, error) | self._outcomes
        self.requests = [request for request in self.requests if not lost.issuperset(request)]

    def _fit(self, text: str, fits: Callable[[str], bool]) -> Iterator[str]:
        if len(text) < 2 or fits(text):
            yield text
            return
        self._halves[text] = halve(text)
        for half in self._halves[text]:
            yield from self._fit(half, fits)

    def _pieces(self, text: str) -> Iterator[str]:
        if text not in self._halves:
            yield text
        for half in self._halves.get(text, []):
            yield from self._pieces(half)

    def _pool(self, text: str) -> Embedding | ModelError | None:
        """The mean of the pieces' vectors, weighted by length and as long as they are."""
        pieces, vectors = list(self._pieces(text)), []
        for piece in pieces:
            outcome = self._outcomes.get(piece)
            if not isinstance(outcome, np.ndarray):
                return outcome
            vectors.append(outcome)
        if len(vectors) == 1:
            return Embedding(vectors[0], 1)
        weights = list(map(len, pieces))
        mean = np.average(vectors, axis=0, weights=weights)
        if not mean.any():
            return ModelError("The vectors of a long text's pieces cancel out. Check the model.")
        length = np.average(np.linalg.norm(vectors, axis=1), weights=weights)
        return Embedding(mean * (length / np.linalg.norm(mean)), len(pieces))


def _batches(texts: Iterable[str], batch_size: int) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for text in texts:
        if batch and (len(batch) == batch_size or size + len(text.encode()) > _REQUEST_BYTES):
            yield batch
            batch, size = [], 0
        batch.append(text)
        size += len(text.encode())
    if batch:
        yield batch
