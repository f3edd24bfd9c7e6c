"""Scoring a table in chunks: here, on an event loop, or on an executor."""

import asyncio
import os
from collections.abc import Mapping
from concurrent.futures import Executor, Future
from dataclasses import replace
from functools import partial

from refevals.data.table import Table
from refevals.data.transcript import join_transcripts, transcribe
from refevals.running.job import Job
from refevals.running.progress import Advance, progress
from refevals.running.resume import Resumption
from refevals.running.trouble import CUT_SHORT
from refevals.scoring.column import Column
from refevals.scoring.fingerprint import fingerprint
from refevals.scoring.member import Member, shown_reading
from refevals.scoring.positions import as_stored
from refevals.scoring.verdicts import with_row_keys
from refevals.scoring.whole_table import (
    TOLERANCE,
    aretry_skipped,
    ascore_in_chunks,
    finished,
    retry_skipped,
)
from refevals.suite.shards import Columns, Shard, Team, explaining_pickles

_CHUNK_ROWS = 16_384
_SHARDS = 32
_SMALLEST_SHARD = 8


class Run:
    """The members work through one chunk at a time, so that they share its texts and tokens.

    Scoring gives the table's texts as they were read, and a column for each member.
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
        self._finished: list[str] | None = None
        self._jobs = {name: replace(limits, tolerance=TOLERANCE) for name in members}
        self._team = Team(self._members, self._jobs)
        self._keyed_table, self._resumption = table, None
        if checkpoint is not None:
            kept = {name: each for name, each in members.items() if each.is_checkpointed}
            looks = {name: partial(fingerprint, each.definition) for name, each in kept.items()}
            self._keyed_table = with_row_keys(table)
            self._resumption = Resumption(checkpoint, looks, self._keyed_table.row_keys or [])
            for name, stored_as in self._resumption.stored_as.items():
                self._jobs[name].checkpoint = self._resumption.checkpoint
                self._jobs[name].fingerprint = stored_as

    def __enter__(self) -> "Run":
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is not None:  # After Ctrl-C, threads would go on calling for their shards.
            for job in self._jobs.values():
                job.cancelled.set()
        if self._resumption:
            self._resumption.end(self._finished)

    def score(self, executor: Executor | None) -> tuple[Table, Columns]:
        table, columns = self._keyed_table, {}
        with progress(len(table) * len(self._members)) as advance:
            if executor is None:
                for chunk in table.chunks(_CHUNK_ROWS):
                    self._keep(chunk, self._team.score(chunk, advance))
            else:
                self._share_out(executor, advance)
        for name, member in self._members.items():
            job, fit = self._jobs[name], partial(self._fit, member)
            columns[name] = retry_skipped(member, table, job, self._joined(name), fit)
        return self._finish(columns)

    async def ascore(self) -> tuple[Table, Columns]:
        members, jobs, table, columns = self._members, self._jobs, self._keyed_table, {}
        with progress(len(table) * len(members)) as advance:
            for chunk in table.chunks(_CHUNK_ROWS):
                part = {
                    n: await ascore_in_chunks(members[n], chunk, jobs[n], advance) for n in jobs
                }
                await asyncio.to_thread(self._keep, chunk, part)
        for name, member in members.items():
            fit = partial(self._fit, member)
            columns[name] = await aretry_skipped(member, table, jobs[name], self._joined(name), fit)
        return self._finish(columns)

    def _share_out(self, executor: Executor, advance: Advance) -> None:
        table = self._keyed_table
        size = min(max(-(-len(table) // _SHARDS), _SMALLEST_SHARD), _CHUNK_ROWS)
        futures: list[Future[tuple[Columns, set[int]]]] = []
        try:
            with explaining_pickles():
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

    def _keep(self, chunk: Table, columns: Columns) -> None:
        self._transcripts.append(texts := transcribe(chunk, self._reading))
        members = self._members.items()
        self._parts.append({name: self._fit(m, columns[name], chunk, texts) for name, m in members})

    def _fit(
        self, member: Member, column: Column, rows: Table, texts: Table | None = None
    ) -> Column:
        texts = texts or transcribe(rows, self._reading)
        return as_stored(column, rows, member.reading, self._reading, texts)

    def _joined(self, name: str) -> Column:
        return Column.join([part.pop(name) for part in self._parts])

    def _finish(self, columns: Columns) -> tuple[Table, Columns]:
        checked = {name: finished(name, column) for name, column in columns.items()}
        self._finished = [n for n, each in checked.items() if not each.rows_failed_with(*CUT_SHORT)]
        return join_transcripts(self._table, self._transcripts), checked
