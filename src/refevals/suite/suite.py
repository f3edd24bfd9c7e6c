"""Several metrics with weights."""

import asyncio
import math
import os
from collections.abc import Callable, Coroutine, Iterable, Mapping
from concurrent.futures import Executor
from dataclasses import replace
from numbers import Real
from typing import Any

from refevals._errors import require
from refevals.data.lists import as_list, table_of
from refevals.data.reading import Read
from refevals.data.selection import Selector
from refevals.data.table import Table
from refevals.evaluators.row import EvaluatorResult
from refevals.evaluators.suite_adapters import SuiteAdapters
from refevals.evaluators.wrapped import our_member
from refevals.report.report import Report
from refevals.running.job import JUDGE_TIMEOUT, MAX_WAIT, Job
from refevals.scoring.average import WEIGHTED_AVERAGE
from refevals.scoring.judge import async_member_error
from refevals.scoring.member import Member
from refevals.scoring.options import Options, check
from refevals.suite.foreign import foreign_member
from refevals.suite.run import Run
from refevals.suite.shards import Columns

_LONGEST_TIMEOUT = 7 * 24 * 3600


class MetricSuite:
    """Metrics that are run together, on lists or in an experiment, and averaged by weight."""

    def __init__(
        self,
        evaluators: Iterable[Callable[..., Any]] = (),
        *,
        output_key: Selector = None,
        reference_key: Selector = None,
        read: Read | None = None,
        judge_timeout: float | None = JUDGE_TIMEOUT,
        max_wait: float = MAX_WAIT,
    ) -> None:
        """Register each evaluator under its own key, with a weight of 1.

        `output_key`, `reference_key` and `read` apply to the members that set none of their own.
        A judge or function that takes more than `judge_timeout` seconds fails its row. A rate
        limit that lets nothing through for `max_wait` seconds fails the rows that are left.
        """
        check("judge_timeout", judge_timeout, float | None)
        check("max_wait", max_wait, float)
        require(
            judge_timeout is None or 0 < judge_timeout <= _LONGEST_TIMEOUT,
            "judge_timeout must be above 0 and at most a week, or None for no limit.",
        )
        require(max_wait >= 0, "max_wait must not be negative.")
        self._limits = Job(judge_timeout, max_wait)
        given = {"output_key": output_key, "reference_key": reference_key, "read": read}
        self._defaults: dict[str, Any] = {n: v for n, v in given.items() if v is not None}
        Options(**self._defaults)  # It checks them.
        self._members: dict[str, Member] = {}
        self._weights: dict[str, float] = {}
        for evaluator in as_list(evaluators, "evaluators"):
            own_name = getattr(evaluator, "__name__", type(evaluator).__name__)
            self.register(getattr(our_member(evaluator), "key", own_name), evaluator)

    def register(
        self,
        name: str,
        evaluator: Callable[..., Any],
        weight: float = 1.0,
        *,
        higher_is_better: bool | None = None,
    ) -> "MetricSuite":
        """Add an evaluator (ours, OpenEvals' or LangSmith's), or a function of two texts.

        A member of weight 0 is reported but stays out of the weighted average.
        `higher_is_better=False` is for a judge or a function whose best score is 0, such as
        "hallucinated". Our own metrics know their direction.
        """
        require(isinstance(name, str) and name, "The first argument must be the member's name.")
        require(
            name not in (*self._members, WEIGHTED_AVERAGE),
            f"The name {name!r} is already in use. Register this member under another.",
        )
        require(
            isinstance(weight, Real) and 0 <= weight < math.inf,
            f"The weight of {name!r} must be a finite number that is not negative, not {weight!r}.",
        )
        check("higher_is_better", higher_is_better, bool | None)
        member = our_member(evaluator)
        if member is None:
            is_lower = higher_is_better is False
            member = foreign_member(
                name, evaluator, is_weighted=weight > 0, lower_is_better=is_lower
            )
        elif higher_is_better is not None:
            better = "lower" if member.spec.lower_is_better else "higher"
            require(
                higher_is_better is not member.spec.lower_is_better,
                f"{name!r} is a refevals metric, for which {better} is better. "
                "To count it the other way, register a function that calls it.",
            )
        self._members[name] = member.with_defaults(self._defaults)
        self._weights[name] = float(weight)
        return self

    def evaluate(
        self,
        predictions: Iterable[Any],
        references: Iterable[Any] | None,
        inputs: Iterable[Any] | None = None,
        executor: Executor | None = None,
        *,
        ids: Iterable[Any] | None = None,
        attributes: Mapping[str, Iterable[Any]] | None = None,
        checkpoint: str | os.PathLike[str] | None = None,
    ) -> Report:
        """Score each prediction against its reference, in shards if an executor is given.

        Rows with the same id are repeats of one example. `attributes` are further columns, such as
        {"topic": topics}, which the report keeps. `checkpoint` is a file that stores each judge's
        and model's result as it arrives, so that the same call later does only what is missing.
        """
        self._check(is_sync=True)
        table = table_of(predictions, references, inputs, ids, attributes)
        with self._run(table, checkpoint) as run:
            return self._report(*run.score(executor))

    async def aevaluate(
        self,
        predictions: Iterable[Any],
        references: Iterable[Any] | None,
        inputs: Iterable[Any] | None = None,
        executor: Executor | None = None,
        *,
        ids: Iterable[Any] | None = None,
        attributes: Mapping[str, Iterable[Any]] | None = None,
        checkpoint: str | os.PathLike[str] | None = None,
    ) -> Report:
        """As `evaluate`, with concurrent requests and without holding up the event loop."""
        self._check(is_sync=executor is not None)
        table = table_of(predictions, references, inputs, ids, attributes)
        with await asyncio.to_thread(self._run, table, checkpoint) as run:
            if executor is None:
                return self._report(*await run.ascore())
            return self._report(*await asyncio.to_thread(run.score, executor))

    def as_evaluator(self) -> Callable[..., list[EvaluatorResult]]:
        """One LangSmith evaluator that gives each member's feedback and `weighted_average`."""
        self._check(is_sync=True)
        return SuiteAdapters(self._members, self._weights, self._limits).evaluator()

    def as_async_evaluator(self) -> Callable[..., Coroutine[Any, Any, list[EvaluatorResult]]]:
        """As `as_evaluator`, for `aevaluate`. A row's members run concurrently."""
        self._check(is_sync=False)
        return SuiteAdapters(self._members, self._weights, self._limits).async_evaluator()

    def as_summary_evaluator(self) -> Callable[..., list[EvaluatorResult]]:
        """For `summary_evaluators=`: scores all rows, and gives keys such as `corpus_bleu`."""
        self._check(is_sync=True)
        return SuiteAdapters(self._members, self._weights, self._limits).summary_evaluator()

    def __repr__(self) -> str:
        return f"MetricSuite({self._weights})"

    def _check(self, *, is_sync: bool) -> None:
        require(self._members, "The suite is empty. Register a metric first.")
        require(any(self._weights.values()), "All weights are 0. Give a member a weight above 0.")
        for name, member in self._members.items():
            if is_sync and member.needs_a_loop:
                raise async_member_error(name)

    def _run(self, table: Table, checkpoint: str | os.PathLike[str] | None) -> Run:
        check("checkpoint", checkpoint, str | os.PathLike | None)
        return Run(self._members, table, self._limits, checkpoint)

    def _report(self, texts: Table, columns: Columns) -> Report:
        weighted = {name: replace(c, weight=self._weights[name]) for name, c in columns.items()}
        return Report(texts, weighted, dict(self._members))


def members_of(suite: MetricSuite) -> dict[str, Member]:
    """For the package's own use. As a method, it would be public."""
    return dict(suite._members)  # noqa: SLF001
