"""From texts to checked vectors, paying for each text once."""

import asyncio
import json
import threading
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from typing import Any

from cachetools import LRUCache

from refevals._errors import ModelError
from refevals.models.provider import Provider, Vector, checked_vectors
from refevals.models.request_batches import Plan
from refevals.models.vector_file import Embedding, VectorFile

Outcomes = dict[str, Embedding | ModelError]

_MEMORY_BYTES = 2**28
_ENTRY_BYTES = 400
_CONCURRENT_REQUESTS = 8


class Embedder:
    """For one provider in one process. It is safe across threads and event loops."""

    def __init__(
        self, provider: Provider, batch_size: int, max_characters: int, file: VectorFile | None
    ) -> None:
        self.provider = provider
        self._batch_size = batch_size
        self._max_characters = max_characters
        self._file = file
        self._width = provider.connection.dimensions
        self._lock = threading.Lock()
        self._memory: LRUCache[bytes, Embedding] = LRUCache(
            _MEMORY_BYTES, lambda entry: entry.vector.nbytes + _ENTRY_BYTES
        )
        self._in_flight: dict[tuple[Hashable, str], Any] = {}

    def embed(self, texts: list[str]) -> Outcomes:
        with self._claim(texts, None, threading.Event()) as (own, others):
            outcomes = self._obtain(own)
        for other in others:
            other.wait()
        return outcomes | self._obtain([text for text in texts if text not in outcomes])

    async def aembed(self, texts: list[str]) -> Outcomes:
        with self._claim(texts, asyncio.get_running_loop(), asyncio.Event()) as (own, others):
            outcomes = await self._aobtain(own)
        for other in others:
            await other.wait()
        return outcomes | await self._aobtain([text for text in texts if text not in outcomes])

    @contextmanager
    def _claim(
        self, texts: list[str], scope: Hashable, done: Any
    ) -> Iterator[tuple[list[str], set[Any]]]:
        """The texts that nobody is fetching yet, and the events of those who fetch the rest.

        Only callers in one scope wait for each other: a thread must not block its own loop.
        """
        with self._lock:
            owners = {
                text: self._in_flight.setdefault((scope, text), done)
                for text in texts
                if _digest(text) not in self._memory
            }
        own = [text for text, owner in owners.items() if owner is done]
        try:
            yield own, set(owners.values()) - {done}
        finally:
            with self._lock:
                for text in own:
                    del self._in_flight[scope, text]
            done.set()

    def _obtain(self, texts: list[str]) -> Outcomes:
        outcomes, plan = self._prepare(texts)
        while plan.requests:
            request = plan.requests.pop()
            try:
                plan.accept(request, self._check(request, self.provider.fetch(request)))
            except ModelError as error:
                plan.reject(request, error)
            outcomes |= self._keep(plan.take_finished())
        return outcomes

    async def _aobtain(self, texts: list[str]) -> Outcomes:
        outcomes, plan = await self._off_the_loop(self._prepare, texts)

        async def work() -> None:
            while plan.requests:
                request = plan.requests.pop()
                try:
                    plan.accept(request, self._check(request, await self.provider.afetch(request)))
                except ModelError as error:
                    plan.reject(request, error)
                outcomes.update(await self._off_the_loop(self._keep, plan.take_finished()))

        await asyncio.gather(*(work() for _ in plan.requests[:_CONCURRENT_REQUESTS]))
        return dict(outcomes)

    async def _off_the_loop(self, function: Any, argument: Any) -> Any:
        if argument and (self._file or self.provider.is_local):
            return await asyncio.to_thread(function, argument)
        return function(argument)

    def _check(self, request: list[str], reply: Any) -> list[Vector]:
        with self._lock:
            vectors = checked_vectors(reply, len(request), self._width)
            self._width = len(vectors[0])
        return vectors

    def _prepare(self, texts: list[str]) -> tuple[Outcomes, Plan]:
        """What the caches hold, and a plan for the rest."""
        with self._lock:
            known = {text: hit for text in texts if (hit := self._memory.get(_digest(text)))}
        if self._file and len(known) < len(texts):
            missing = {self._file_digest(text): text for text in texts if text not in known}
            stored = {missing[digest]: hit for digest, hit in self._file.get(missing).items()}
            known |= self._remember(stored)
        plan = Plan((text for text in texts if text not in known), self._fits, self._batch_size)
        return dict(known), plan

    def _fits(self, text: str) -> bool:
        return len(text) <= self._max_characters and self.provider.fits(text)

    def _keep(self, outcomes: Outcomes) -> Outcomes:
        sound = {text: each for text, each in outcomes.items() if isinstance(each, Embedding)}
        self._remember(sound)
        if self._file and sound:
            self._file.put({self._file_digest(text): each for text, each in sound.items()})
        return outcomes

    def _remember(self, embeddings: dict[str, Embedding]) -> dict[str, Embedding]:
        with self._lock:
            for text, embedding in embeddings.items():
                self._width = self._width or len(embedding.vector)
                self._memory[_digest(text)] = embedding
        return embeddings

    def _file_digest(self, text: str) -> bytes:
        """Part of the cache's format: a change here would lose what users have stored."""
        connection = self.provider.connection
        source = [connection.address, connection.model, self.provider.revision()]
        key = [*source, connection.dimensions, self._max_characters, text]
        return _digest(json.dumps(key))


def _digest(text: str) -> bytes:
    return sha256(text.encode()).digest()
