"""Scoring a table in chunks: here, on an event loop, or on an executor."""

import asyncio
import sys
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from dataclasses import replace

from refevals._errors import InputError, describe
from refevals.data.table import Table
from refevals.data.transcript import answers_that_differ, join_transcripts, transcribe
from refevals.scoring.column import Column
from refevals.scoring.member import (
    Member,
    blame_a_key_that_no_output_has,
    score_in_chunks,
    shown_reading,
)

Columns = dict[str, Column]
Advance = Callable[[int], object]

_CHUNK_ROWS = 16_384
_SHARDS = 32
_SMALLEST_SHARD = 8
_QUIET_SECONDS = 2


class Run:
    """The members work through one chunk at a time, so that they share its texts and tokens.

    Each way of scoring gives the table's texts as they were read, and a column for each member.
    """

    def __init__(self, members: Mapping[str, Member], table: Table) -> None:
        self._members, self._table = dict(members), table
        self._reading = shown_reading(members.values())
        self._transcripts: list[Table] = []
        self._parts: list[Columns] = []

    def score(self) -> tuple[Table, Columns]:
        with self._progress() as advance:
            for chunk in self._table.chunks(_CHUNK_ROWS):
                self._keep(chunk, _Shard(self._members, chunk).score(advance))
        return self._join()

    async def ascore(self) -> tuple[Table, Columns]:
        with self._progress() as advance:
            for chunk in self._table.chunks(_CHUNK_ROWS):
                columns = {n: await _ascore(m, chunk, advance) for n, m in self._members.items()}
                await asyncio.to_thread(self._keep, chunk, columns)
        return self._join()

    def score_on(self, executor: Executor) -> tuple[Table, Columns]:
        size = min(max(-(-len(self._table) // _SHARDS), _SMALLEST_SHARD), _CHUNK_ROWS)
        futures: list[Future[Columns]] = []
        try:
            with self._progress() as advance, _explaining_pickles():
                for shard in self._table.chunks(size):
                    futures.append(executor.submit(_Shard(self._members, shard).score))
                for shard, future in zip(self._table.chunks(size), futures, strict=True):
                    self._keep(shard, future.result())
                    advance(len(shard) * len(self._members))
        finally:
            for future in futures:
                future.cancel()
        return self._join()

    def _keep(self, chunk: Table, columns: Columns) -> None:
        self._transcripts.append(transcript := transcribe(chunk, self._reading))
        self._parts.append(part := dict(columns))  # Dask gives one dict for two equal shards.
        for name, member in self._members.items():
            if member.reading and member.reading.with_citations() != self._reading:
                answers = answers_that_differ(chunk, member.reading, transcript)
                part[name] = replace(part[name], answers=answers | part[name].answers)

    def _join(self) -> tuple[Table, Columns]:
        columns = {n: Column.join([part.pop(n) for part in self._parts]) for n in self._members}
        checked = {name: blame_a_key_that_no_output_has(each) for name, each in columns.items()}
        return join_transcripts(self._table, self._transcripts), checked

    @contextmanager
    def _progress(self) -> Iterator[Advance]:
        if not _is_watched():
            yield lambda scores: None
            return
        from tqdm import tqdm

        total = len(self._table) * len(self._members)
        with tqdm(total=total, unit=" scores", delay=_QUIET_SECONDS, leave=False) as bar:
            yield bar.update


class _Shard:
    """One opaque object, because Dask would search loose arguments for its own tasks."""

    def __init__(self, members: Mapping[str, Member], table: Table) -> None:
        self._members, self._table = members, table

    def score(self, advance: Advance = lambda scores: None) -> Columns:
        return {n: score_in_chunks(m, self._table, advance) for n, m in self._members.items()}


def _is_watched() -> bool:
    """In a terminal or a notebook, and so not in a log."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return hasattr(shell, "kernel") or bool(sys.stderr and sys.stderr.isatty())


async def _ascore(member: Member, table: Table, advance: Advance) -> Column:
    columns = []
    for chunk in table.chunks(member.chunk_rows):
        columns.append(await member.ascore_table(chunk))
        advance(len(chunk))
    return Column.join(columns)


@contextmanager
def _explaining_pickles() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Which kind depends on the object, the executor and the Python.
        message = describe(error)
        if not any(word in message.lower() for word in ("pickl", "serializ", "local object")):
            raise
        raise InputError(
            f"The executor cannot send a member or a value to its workers: {message:.300} Define "
            "functions at the top level of a module, or use a ThreadPoolExecutor."
        ) from None
