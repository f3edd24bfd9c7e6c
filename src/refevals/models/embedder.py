"""From texts to checked vectors, paying for each text once."""

import asyncio
import math
import threading
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from refevals._errors import ModelError
from refevals.models.provider import Provider, Vector, checked_vectors
from refevals.models.request_batches import Limits, Plan, Request
from refevals.models.vector_file import Embedding, VectorFile
from refevals.models.vector_memory import VectorMemory
from refevals.running.guard import Guard
from refevals.running.job import Job, current_job
from refevals.running.trouble import Kind, Trouble, diagnose

Outcomes = dict[str, Embedding | ModelError]

_CONCURRENT_REQUESTS = 8
_FAILURES_BEFORE_A_TEST = 4


class Embedder:
    """For one provider in one process. It is safe across threads and event loops."""

    def __init__(
        self,
        provider: Provider,
        batch_size: int,
        max_characters: int,
        max_wait: float | None,
        file: VectorFile | None,
    ) -> None:
        self.provider = provider
        self._limits = Limits(batch_size if provider.takes_batches else 1)
        self._max_characters = max_characters
        self._max_wait = max_wait
        self._memory = VectorMemory(provider, max_characters, file)
        self._width = provider.connection.dimensions
        self._lock = threading.Lock()
        self._in_flight: dict[tuple[Hashable, str], Any] = {}
        self._failures_in_a_row = 0
        self._harmless_text = "hello"

    def embed(self, texts: list[str], is_one_row: bool) -> Outcomes:
        obtain = partial(self._obtain, job=current_job(), is_one_row=is_one_row)
        with self._claim(texts, None, threading.Event()) as (own, others):
            outcomes = obtain(own)
        for other in others:
            other.wait()
        return outcomes | obtain([text for text in texts if text not in outcomes])

    async def aembed(self, texts: list[str], is_one_row: bool) -> Outcomes:
        obtain = partial(self._aobtain, job=current_job(), is_one_row=is_one_row)
        with self._claim(texts, asyncio.get_running_loop(), asyncio.Event()) as (own, others):
            outcomes = await obtain(own)
        for other in others:
            await other.wait()
        return outcomes | await obtain([text for text in texts if text not in outcomes])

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
                if text not in self._memory
            }
        own = [text for text, owner in owners.items() if owner is done]
        try:
            yield own, set(owners.values()) - {done}
        finally:
            with self._lock:
                for text in own:
                    del self._in_flight[scope, text]
            done.set()

    def _obtain(self, texts: list[str], job: Job, is_one_row: bool) -> Outcomes:
        outcomes, plan = self._prepare(texts, job, is_one_row)
        guard = self._guard(job)
        while request := plan.next_request():
            try:
                plan.accept(request, guard.call(partial(self._fetch, request.texts)))
            except ModelError as error:
                plan.reject(request, error)
                if self._is_in_doubt(error) and not is_one_row:
                    with self._testing(guard) as harmless:
                        guard.call(partial(self._fetch, harmless), _trouble_in_a_test)
            outcomes |= self._keep(plan.take_finished(), job)
        return outcomes

    async def _aobtain(self, texts: list[str], job: Job, is_one_row: bool) -> Outcomes:
        known, plan = await self._off_the_loop(self._prepare, texts, job, is_one_row)
        outcomes: Outcomes = known
        guard = self._guard(job)

        async def send(request: Request) -> None:
            try:
                plan.accept(request, await guard.acall(partial(self._afetch, request.texts)))
            except ModelError as error:
                plan.reject(request, error)
                if self._is_in_doubt(error) and not is_one_row:
                    with self._testing(guard) as harmless:
                        await guard.acall(partial(self._afetch, harmless), _trouble_in_a_test)
            outcomes.update(await self._off_the_loop(self._keep, plan.take_finished(), job))

        sending: set[asyncio.Task[None]] = set()
        try:
            while True:
                # One at a time after a failure, so that a fault is not met eight times over.
                most = 1 if self._failures_in_a_row else _CONCURRENT_REQUESTS
                while len(sending) < most and (request := plan.next_request()):
                    sending.add(asyncio.create_task(send(request)))
                if not sending:
                    return outcomes
                done, sending = await asyncio.wait(sending, return_when=asyncio.FIRST_COMPLETED)
                await asyncio.gather(*done)
        finally:
            for task in sending:
                task.cancel()

    async def _off_the_loop(self, function: Any, work: Any, job: Job, *more: Any) -> Any:
        if work and (self._memory.uses_disk(job) or self.provider.is_local):
            return await asyncio.to_thread(function, work, job, *more)
        return function(work, job, *more)

    def _guard(self, job: Job) -> Guard:
        model = self.provider.connection.model
        name = f"the embedding model {model if isinstance(model, str) else type(model).__name__}"
        # Halving a request meets many failures in a row, so we test the service ourselves.
        return job.guard(name, self._max_wait, tolerance=math.inf)

    def _is_in_doubt(self, error: ModelError) -> bool:
        """Whether to find out if the service takes any text at all, before halving further."""
        self._failures_in_a_row += 1
        blames_texts = diagnose(error).kind in (Kind.OTHER, Kind.TOO_LARGE)
        return blames_texts and self._failures_in_a_row % _FAILURES_BEFORE_A_TEST == 0

    @contextmanager
    def _testing(self, guard: Guard) -> Iterator[list[str]]:
        """Gives a text to send, and gives up if even that fails."""
        try:
            yield [self._harmless_text]
        except ModelError as error:
            guard.give_up(error)

    def _fetch(self, texts: list[str]) -> Sequence[Vector | ModelError]:
        return self._check(texts, self.provider.fetch(texts))

    async def _afetch(self, texts: list[str]) -> Sequence[Vector | ModelError]:
        return self._check(texts, await self.provider.afetch(texts))

    def _check(self, texts: list[str], reply: Any) -> Sequence[Vector | ModelError]:
        with self._lock:
            vectors = checked_vectors(reply, len(texts), self._width)
            pairs = zip(texts, vectors, strict=True)
            self._harmless_text = next(t for t, each in pairs if not isinstance(each, ModelError))
            self._width, self._failures_in_a_row = len(reply[0]), 0
        return vectors

    def _prepare(self, texts: list[str], job: Job, is_one_row: bool) -> tuple[Outcomes, Plan]:
        """What we have already, and a plan for the rest."""
        known = self._memory.get(texts, job)
        if known and not self._width:
            self._width = len(next(iter(known.values())).vector)
        missing = [text for text in texts if text not in known]
        return dict(known), Plan(missing, self._fits, self._limits, is_one_row)

    def _fits(self, text: str) -> bool:
        return len(text) <= self._max_characters and self.provider.fits(text)

    def _keep(self, outcomes: Outcomes, job: Job) -> Outcomes:
        sound = {text: each for text, each in outcomes.items() if isinstance(each, Embedding)}
        self._memory.put(sound, job)
        return outcomes


def _trouble_in_a_test(error: Exception) -> Trouble:
    """A 500 may be a text's fault. For a harmless text it is an outage, which may soon end."""
    trouble = diagnose(error)
    return Trouble(Kind.DOWN) if trouble.status == 500 else trouble
