"""Running one of our metrics: on one row for a result, or on a table for a column."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from refevals._errors import ModelError
from refevals.data.batch import Batch
from refevals.data.case import Case, Pair
from refevals.data.reading import NoAnswerError, Reading
from refevals.data.table import Table
from refevals.data.transcript import shown_text
from refevals.scoring.column import Column, Spec
from refevals.scoring.explain import quote
from refevals.scoring.member import Member, Result, record
from refevals.scoring.metric import BatchMeasurement, Measurement, Metric, Outcomes, only
from refevals.scoring.options import is_chosen
from refevals.scoring.signature import sign
from refevals.text.normalize import FORGIVING

# Below this many characters, scoring costs about as much as the hop to a thread.
_INLINE_CHARACTERS = 2_000
_MOST_RECIPE_ITEMS = 1_000


@dataclass(eq=False)
class MetricMember(Member):
    metric: Metric

    def __post_init__(self) -> None:
        self.key = self.metric.key or self.metric.default_key

    @cached_property
    def reading(self) -> Reading:
        """A reading takes those of the metric's options that it has a field for."""
        metric = self.metric
        names = (each.name for each in fields(metric.reads) if hasattr(metric, each.name))
        forgiving = getattr(metric, "normalize", None) in FORGIVING
        return metric.reads(**{n: getattr(metric, n) for n in names}, drops_citations=forgiving)

    @property
    def chunk_rows(self) -> int:
        return self.metric.chunk_rows

    @property
    def needs_a_loop(self) -> bool:
        return self.metric.needs_a_loop

    @property
    def is_quick(self) -> bool:
        return self.metric.is_quick

    @property
    def is_checkpointed(self) -> bool:
        return self.metric.is_checkpointed

    @property
    def options(self) -> Mapping[str, str]:
        metric = getattr(self.metric, "theirs", self.metric)
        return {option.name: metric.name for option in fields(metric)}

    def describe(self) -> Spec:
        metric, settings = self.metric, self.metric.settings()
        return Spec(
            signature=sign(metric.name, settings),
            formula=metric.formula,
            best=metric.best,
            worst=metric.worst,
            recipe=_recipe(metric, settings),
        )

    def with_defaults(self, defaults: Mapping[str, Any]) -> "MetricMember":
        unset = {n: v for n, v in defaults.items() if not is_chosen(getattr(self.metric, n))}
        return MetricMember(replace(self.metric, **unset)) if unset else self

    def summaries(self) -> Mapping[str, Callable[[Column], float]]:
        return self.metric.summaries()

    def score(self, case: Case) -> Result:
        return self._score(self.reading(case))

    async def ascore(self, case: Case) -> Result:
        import asyncio

        if self.metric.output_pattern is None:
            pair = self.reading(case)
        else:  # A user's pattern may take up to its time limit.
            pair = await asyncio.to_thread(self.reading, case)
        if not pair.answered or (self.metric.is_quick and _is_short(pair)):
            return self._score(pair)
        [outcome] = await self.metric.ameasure_pairs([pair])
        if isinstance(outcome, NoAnswerError):
            return await asyncio.to_thread(self._score, _unanswered(pair, outcome))
        measurement = only([outcome])
        if self.metric.explain:
            return await asyncio.to_thread(self._result, pair, measurement)
        return self._result(pair, measurement)

    def score_table(self, table: Table) -> Column:
        batch, found, pending = self._begin(table)
        try:
            outcomes = self.metric.measure_pairs(list(pending.values()))
        except ModelError as error:
            return self._failed(batch, error)
        return self._finish(batch, found, pending, outcomes)

    async def ascore_table(self, table: Table) -> Column:
        import asyncio

        batch, found, pending = await asyncio.to_thread(self._begin, table)
        try:
            outcomes = await self.metric.ameasure_pairs(list(pending.values()))
        except ModelError as error:
            return await asyncio.to_thread(self._failed, batch, error)
        return await asyncio.to_thread(self._finish, batch, found, pending, outcomes)

    def _score(self, pair: Pair[Any]) -> Result:
        if pair.state is None or pair.answered:  # The first test is the quicker.
            try:
                return self._result(pair, self.metric.measure_pair(pair))
            except NoAnswerError as fault:
                pair = _unanswered(pair, fault)
        return self._result(pair, self.metric.measure_unanswered(pair))

    def _result(self, pair: Pair[Any], measurement: Measurement) -> Result:
        formula = self.metric.formula
        values = formula.of_row(measurement.statistics)
        metadata = formula.metadata(values) if formula.parts else None
        has_more = self.metric.explain or measurement.comment
        comment = self._comment(pair, measurement) if has_more else pair.comment
        return Result(values[0], comment, metadata, pair.state, measurement)

    def _comment(self, pair: Pair[Any], measurement: Measurement) -> str | None:
        if not self.metric.explain and not measurement.comment:
            return pair.comment
        notes = [pair.comment, measurement.comment]
        if self.metric.explain and pair.answered:
            if pair.whole_output is not None:
                notes.append(f"Read as the answer: {quote(shown_text(pair.output))}.")
            notes.append(self.metric.explanation(pair))
        return " ".join(filter(None, notes)) or None

    def _begin(self, table: Table) -> tuple[Batch, BatchMeasurement, dict[int, Pair[Any]]]:
        """Read the table, take the fast path if there is one, and give the pairs that are left."""
        batch = table.read(self.reading)
        found = self.metric.measure_batch(batch)
        if found is None:
            found = np.full((len(batch), self.metric.formula.width), np.nan)
        if not isinstance(found, BatchMeasurement):
            found = BatchMeasurement(found)
        left = np.flatnonzero(np.isnan(found.statistics[:, 0])).tolist()
        pairs = zip(left, map(batch.pair, left), strict=True)
        return batch, found, {row: pair for row, pair in pairs if pair.answered}

    def _finish(
        self,
        batch: Batch,
        found: BatchMeasurement,
        pending: dict[int, Pair[Any]],
        outcomes: Outcomes,
    ) -> Column:
        statistics = found.statistics
        measured = dict(zip(pending, outcomes, strict=True)) | batch.errors
        noted = (row for row, pair in batch.pairs.items() if pair.comment or pair.state)
        column = Column(
            self.spec,
            statistics,
            answers=dict(found.answers),
            spans=dict(found.spans),
            references=_winners(batch, found),
        )
        for row in range(len(batch)) if self.metric.explain else sorted({*measured, *noted}):
            pair = pending.get(row) or batch.pair(row)
            if row in measured or not pair.answered:  # The fast path did not decide it.
                for held in column.answers, column.spans, column.references:
                    held.pop(row, None)
            if isinstance(fault := measured.get(row), NoAnswerError):
                pair = _unanswered(pair, fault)
                del measured[row]
            try:
                if row in measured:
                    measurement = only([measured[row]])
                elif pair.answered:
                    measurement = Measurement(statistics[row])
                else:
                    measurement = self.metric.measure_unanswered(pair)
                record(column, row, measurement, self._comment(pair, measurement), pair.state)
                if len(pair.references) == 1:
                    column.references.pop(row, None)
            except Exception as error:  # A user's tokenizer can raise anything.
                column.fail(row, error)
        return column

    def _failed(self, batch: Batch, error: Exception) -> Column:
        statistics = np.zeros((len(batch), self.metric.formula.width))
        # The model's revision is unknown for now, so this description must not be cached.
        column = Column(self.describe(), statistics)
        for row in range(len(batch)):
            column.fail(row, error)
        return column


def _unanswered(pair: Pair[Any], fault: NoAnswerError) -> Pair[Any]:
    """The row as one without an answer, since the metric finds its output too deep or too large."""
    return replace(pair, output="", comment=fault.comment, state=fault.state)


def _winners(batch: Batch, found: BatchMeasurement) -> dict[int, int]:
    """Only of rows with several references, which most have not."""
    if found.references is None:
        return {}
    rows = np.flatnonzero(np.diff(batch.bounds) > 1)
    return dict(zip(rows.tolist(), found.references[rows].tolist(), strict=True))


def _is_short(pair: Pair[Any]) -> bool:
    if not isinstance(pair.output, str):
        return False  # A structure's size is not known without walking it.
    return len(pair.output) + sum(map(len, pair.references)) < _INLINE_CHARACTERS


def _recipe(metric: Metric, settings: dict[str, Any]) -> dict[str, Any] | None:
    """How to make a built-in metric again from a file, unless an option is more than data."""
    options = {f.name: getattr(metric, f.name) for f in fields(metric) if f.name in settings}
    # A stored address could send someone's key elsewhere, and a path could open their files.
    has_address = options.pop("base_url", None) or options.get("database")
    is_built_in = type(metric).__module__.startswith("refevals.metrics.")
    if has_address or not is_built_in or not all(map(_is_plain, options.values())):
        return None
    return {"metric": metric.name, "options": json.loads(json.dumps(options))}


def _is_plain(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return len(value) <= _MOST_RECIPE_ITEMS and all(map(_is_plain, value))
    return value is None or type(value) in (str, bool, int, float)
