"""The one interface of everything that scores: our metrics, judges, functions and calibrations."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from refevals.data.case import Case, State
from refevals.data.reading import Reading, TextReading
from refevals.data.table import Table
from refevals.running.job import Job, is_in_a_job
from refevals.scoring.column import Column, Spec
from refevals.scoring.metric import Measurement

_CONCURRENT_ROWS = 8


class Result(NamedTuple):
    """A member's verdict on one row."""

    score: float
    comment: str | None = None
    metadata: dict[str, Any] | None = None
    state: State | None = None
    measurement: Measurement | None = None
    """The statistics behind the score, if it is more than a number."""


class Member:
    """A subclass writes `describe`, `score` and `ascore`. Tables are then scored row by row."""

    key: str
    """The name of its feedback, unless a suite gives it another."""

    @property
    def reading(self) -> Reading | None:
        """None for a member that takes the values as they are."""
        return None

    @property
    def chunk_rows(self) -> int:
        """How many rows to hand it at once."""
        return 64

    @property
    def needs_a_loop(self) -> bool:
        """Whether it can only be awaited."""
        return False

    @property
    def is_quick(self) -> bool:
        """Whether it is sure to wait for no judge and no model."""
        return False

    @property
    def is_checkpointed(self) -> bool:
        """Whether a checkpoint keeps its results."""
        return not self.is_quick

    @property
    def definition(self) -> object:
        """What decides its results. A checkpoint knows the member by this."""
        return self

    @property
    def options(self) -> Mapping[str, str]:
        """The options that its factory takes, each with the name of the metric."""
        return {}

    @cached_property
    def spec(self) -> Spec:
        return self.describe()

    def describe(self) -> Spec:
        raise NotImplementedError

    def with_defaults(self, defaults: Mapping[str, Any]) -> "Member":
        """With a suite's output_key, reference_key and read, where it has none of its own."""
        return self

    def summaries(self) -> Mapping[str, Callable[[Column], float]]:
        """Further scores of a whole experiment, by the ending that their keys get."""
        return {}

    def score(self, case: Case) -> Result:
        raise NotImplementedError

    async def ascore(self, case: Case) -> Result:
        raise NotImplementedError

    def score_table(self, table: Table) -> Column:
        return column_of(self.spec, [attempt(self, case) for case in table])

    async def ascore_table(self, table: Table) -> Column:
        import asyncio

        limit = asyncio.Semaphore(_CONCURRENT_ROWS)

        async def score(case: Case) -> Result | Exception:
            async with limit:
                return await aattempt(self, case)

        outcomes = await asyncio.gather(*map(score, table))
        return column_of(self.spec, outcomes)


_latest_experiments: WeakKeyDictionary[Member, tuple[str, Job]] = WeakKeyDictionary()


def attempt(member: Member, case: Case, limits: Job | None = None) -> Result | Exception:
    try:
        with _job_for(member, case, limits):
            return member.score(case)
    except Exception as error:
        return error


async def aattempt(member: Member, case: Case, limits: Job | None = None) -> Result | Exception:
    import asyncio

    try:
        with _job_for(member, case, limits):
            result = await member.ascore(case)
        # The first look at a signature can load a model.
        if not member.is_quick and "spec" not in vars(member):
            await asyncio.to_thread(lambda: member.spec)
    except Exception as error:
        return error
    return result


def _job_for(member: Member, case: Case, limits: Job | None) -> AbstractContextManager[None]:
    """An experiment's rows come one by one. They share a job, to wait and give up together."""
    if member.is_quick or (limits is None and (case.run is None or is_in_a_job())):
        return nullcontext()
    job = replace(limits) if limits else Job()
    if experiment := getattr(case.run, "session_name", None):
        latest = _latest_experiments.setdefault(member, (experiment, job))
        if latest[0] != experiment:
            latest = _latest_experiments[member] = experiment, job
        job = latest[1]
    return job.running()


def column_of(spec: Spec, outcomes: Sequence[Result | Exception]) -> Column:
    """The column of rows that were scored one by one."""
    results = {row: each for row, each in enumerate(outcomes) if isinstance(each, Result)}
    has_counts = all(result.measurement for result in results.values())
    spec = spec if has_counts else spec.as_mean()
    column = Column(spec, np.zeros((len(outcomes), spec.formula.width)))
    for row, outcome in enumerate(outcomes):
        if isinstance(outcome, Exception):
            column.fail(row, outcome)
    for row, result in results.items():
        measured = result.measurement if has_counts and result.measurement else None
        record(column, row, measured or Measurement((result.score,)), result.comment, result.state)
    return column


def record(
    column: Column, row: int, measurement: Measurement, comment: str | None, state: State | None
) -> None:
    """Fill in one row of a column that is being built."""
    column.statistics[row] = measurement.statistics
    if comment:
        column.comments[row] = comment
    if state:
        column.states[row] = state
    if measurement.answer is not None:
        column.answers[row] = measurement.answer
    if measurement.details is not None:
        column.details[row] = measurement.details
    if measurement.span is not None:
        column.spans[row] = measurement.span[0], measurement.span[1]
    if measurement.reference is not None:
        column.references[row] = measurement.reference


def shown_reading(members: Iterable[Member]) -> Reading:
    """A report shows each row as the first member with a reading finds it."""
    readings = (member.reading for member in members if member.reading)
    return next(readings, TextReading()).with_citations()
