"""Scoring a table in chunks: here, on an event loop, or on an executor."""

import asyncio
import os
import sys
from collections.abc import Iterator, Mapping
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from dataclasses import replace

from refevals.data.table import Table
from refevals.data.transcript import join_transcripts, transcribe
from refevals.running.job import Job
from refevals.scoring.column import Column
from refevals.scoring.member import Member, shown_reading
from refevals.scoring.whole_table import (
    TOLERANCE,
    Advance,
    ascore_in_chunks,
    asecond_chance,
    finished,
    second_chance,
    unwatched,
)
from refevals.suite.positions import as_stored
from refevals.suite.resume import Resumption, with_row_keys
from refevals.suite.shards import Columns, Shard, Team, explaining_pickles

_CHUNK_ROWS = 16_384
_SHARDS = 32
_SMALLEST_SHARD = 8
_QUIET_SECONDS = 2


class Run:
    """The members work through one chunk at a time, so that they share its texts and tokens.

    Each way of scoring gives the table's texts as they were read, and a column for each member.
    """

    def __init__(
        self,
        members: Mapping[str, Member],
        table: Table,
        limits: Job,
        checkpoint: str | os.PathLike[str] | None,
    ) -> None:
        self._members, self._table = dict(members), table
        self._reading = shown_reading(members.values())
        self._transcripts: list[Table] = []
        self._parts: list[Columns] = []
        self._jobs = {name: replace(limits, tolerance=TOLERANCE) for name in members}
        self._team = Team(self._members, self._jobs)
        self._keyed_table, self._resumption = table, None
        if checkpoint is not None:
            self._resumption = Resumption(checkpoint, self._members)
            self._keyed_table = with_row_keys(table)
            for name, job in self._jobs.items():
                job.checkpoint = self._resumption.checkpoint
                job.fingerprint = self._resumption.fingerprints[name]

    def __enter__(self) -> "Run":
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is not None:  # After Ctrl-C, threads would go on calling for their shards.
            for job in self._jobs.values():
                job.cancelled.set()
        if self._resumption:
            self._resumption.end(is_complete=kind is None)

    def score(self) -> tuple[Table, Columns]:
        with self._progress() as advance:
            for chunk in self._keyed_table.chunks(_CHUNK_ROWS):
                self._keep(chunk, self._team.score(chunk, advance))
        return self._finish(self._joined_with_second_chances())

    async def ascore(self) -> tuple[Table, Columns]:
        members, jobs, table = self._members, self._jobs, self._keyed_table
        with self._progress() as advance:
            for chunk in table.chunks(_CHUNK_ROWS):
                part = {
                    n: await ascore_in_chunks(members[n], chunk, jobs[n], advance) for n in jobs
                }
                await asyncio.to_thread(self._keep, chunk, part)
        return self._finish(
            {n: await asecond_chance(members[n], table, jobs[n], self._joined(n)) for n in jobs}
        )

    def score_on(self, executor: Executor) -> tuple[Table, Columns]:
        table = self._keyed_table
        size = min(max(-(-len(table) // _SHARDS), _SMALLEST_SHARD), _CHUNK_ROWS)
        futures: list[Future[tuple[Columns, set[int]]]] = []
        try:
            with self._progress() as advance, explaining_pickles():
                for shard in table.chunks(size):
                    futures.append(executor.submit(Shard(self._team, shard).score))
                for shard, future in zip(table.chunks(size), futures, strict=True):
                    columns, reused = future.result()
                    self._keep(shard, columns)
                    if self._resumption:
                        self._resumption.reused |= reused
                    advance(len(shard) * len(self._members))
        finally:
            for future in futures:
                future.cancel()
        return self._finish(self._joined_with_second_chances())

    def _keep(self, chunk: Table, columns: Columns) -> None:
        self._transcripts.append(transcript := transcribe(chunk, self._reading))
        self._parts.append(
            {
                name: as_stored(columns[name], chunk, member.reading, self._reading, transcript)
                for name, member in self._members.items()
            }
        )

    def _joined(self, name: str) -> Column:
        return Column.join([part.pop(name) for part in self._parts])

    def _joined_with_second_chances(self) -> Columns:
        return {
            name: second_chance(member, self._keyed_table, self._jobs[name], self._joined(name))
            for name, member in self._members.items()
        }

    def _finish(self, columns: Columns) -> tuple[Table, Columns]:
        checked = {name: finished(name, column) for name, column in columns.items()}
        return join_transcripts(self._table, self._transcripts), checked

    @contextmanager
    def _progress(self) -> Iterator[Advance]:
        if not _is_watched():
            yield unwatched
            return
        from tqdm import tqdm

        total = len(self._table) * len(self._members)
        with tqdm(total=total, unit=" scores", delay=_QUIET_SECONDS, leave=False) as bar:
            yield bar.update


def _is_watched() -> bool:
    """In a terminal or a notebook, and so not in a log."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return hasattr(shell, "kernel") or bool(sys.stderr and sys.stderr.isatty())
