"""Scoring a whole table with one member: in chunks, and again for the rows that were skipped."""

import math
from collections.abc import Callable
from dataclasses import replace

from refevals._errors import warn
from refevals.data.case import State
from refevals.data.table import Table
from refevals.running.job import Job
from refevals.running.progress import Advance, unwatched
from refevals.running.trouble import ErrorKind
from refevals.scoring.column import Column
from refevals.scoring.member import Member

_Fit = Callable[[Column, Table], Column]
"""What is done to the column of some rows before it joins the others."""

TOLERANCE = 10
"""How many unexplained failures in a row make us give up on a judge."""


def score_whole(name: str, member: Member, table: Table, limits: Job) -> Column:
    job = replace(limits, tolerance=TOLERANCE)
    column = score_in_chunks(member, table, job)
    return finished(name, retry_skipped(member, table, job, column, lambda again, _: again))


def score_in_chunks(member: Member, table: Table, job: Job, advance: Advance = unwatched) -> Column:
    columns = []
    with job.running():
        for chunk in table.chunks(member.chunk_rows):
            columns.append(member.score_table(chunk))
            advance(len(chunk))
    return Column.join(columns)


async def ascore_in_chunks(
    member: Member, table: Table, job: Job, advance: Advance = unwatched
) -> Column:
    columns = []
    with job.running():
        for chunk in table.chunks(member.chunk_rows):
            columns.append(await member.ascore_table(chunk))
            advance(len(chunk))
    return Column.join(columns)


def retry_skipped(member: Member, table: Table, job: Job, column: Column, fit: _Fit) -> Column:
    """Bad rows often come together, so a few from all over decide whether a judge is broken."""
    for rows in _sample_and_rest(column):
        part = table.take(rows)
        again = fit(score_in_chunks(member, part, replace(job, tolerance=math.inf)), part)
        column = _patched(column, rows, again)
        if not again.scored.any():
            break
    return column


async def aretry_skipped(
    member: Member, table: Table, job: Job, column: Column, fit: _Fit
) -> Column:
    for rows in _sample_and_rest(column):
        part = table.take(rows)
        again = fit(await ascore_in_chunks(member, part, replace(job, tolerance=math.inf)), part)
        column = _patched(column, rows, again)
        if not again.scored.any():
            break
    return column


def _sample_and_rest(column: Column) -> list[list[int]]:
    """Of the rows that were skipped because a judge kept failing."""
    skipped = column.rows_failed_with(ErrorKind.SKIPPED)
    sample = skipped[:: -(len(skipped) // TOLERANCE + 1)][::-1]
    return [rows for rows in (sample, sorted({*skipped} - {*sample})) if rows]


def _patched(column: Column, rows: list[int], again: Column) -> Column:
    newer = {row: len(column) + at for at, row in enumerate(rows)}
    return Column.join([column, again]).take([newer.get(row, row) for row in range(len(column))])


def finished(name: str, column: Column) -> Column:
    """What can only be said once every row is in."""
    if skipped := column.rows_failed_with(ErrorKind.GIVEN_UP, ErrorKind.SKIPPED):
        warn(f"{name!r} has no score for {len(column.errors):,} rows. {column.errors[skipped[0]]}")
    return _blame_a_key_that_no_output_has(column)


def _blame_a_key_that_no_output_has(column: Column) -> Column:
    """One output without `output_key` is at fault itself. If all lack it, the key is wrong."""
    lacking = column.rows_in(State.MISSING_KEY)
    without_output = {*lacking, *column.rows_in(State.CRASHED), *column.errors}
    if not lacking or len(without_output) < len(column):
        return column
    errors = column.errors | {row: column.comments[row] for row in lacking}
    comments = {row: text for row, text in column.comments.items() if row not in errors}
    kinds = column.error_kinds | dict.fromkeys(lacking, ErrorKind.INPUT)
    return replace(
        column, comments=comments, errors=dict(sorted(errors.items())), error_kinds=kinds
    )
