"""Running a metric on values as users give them: one row for a result, or many for a column.

A metric's hooks are private so that PairMetric shows users only what they may rely on. This
module is the one place that calls them.
"""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np

from refevals._errors import ModelError, describe
from refevals.data.batch import Batch
from refevals.data.extract import Pair, Selector, extract
from refevals.data.table import Rows
from refevals.scoring.column import Column, Spec
from refevals.scoring.metric import Measurement, Measurements, Metric


class Result(NamedTuple):
    score: float
    comment: str | None = None
    metadata: dict[str, Any] | None = None


class Scorer(Protocol):
    """What adapters and suites need of anything that scores."""

    @property
    def key(self) -> str: ...
    @property
    def spec(self) -> Spec: ...
    def score(self, outputs: Any, reference_outputs: Any, inputs: Any) -> Result: ...
    async def ascore(self, outputs: Any, reference_outputs: Any, inputs: Any) -> Result: ...


class RowsScorer(Scorer, Protocol):
    @property
    def chunk_rows(self) -> int: ...
    def score_rows(self, rows: Rows) -> Column: ...
    async def ascore_rows(self, rows: Rows) -> Column: ...


@dataclass(frozen=True)
class MetricScorer:
    metric: Metric

    @cached_property
    def key(self) -> str:
        return self.metric.key or self.metric._default_key

    @property
    def chunk_rows(self) -> int:
        return self.metric._chunk_rows

    @property
    def selectors(self) -> tuple[Selector, Selector]:
        return self.metric.output_key, self.metric.reference_key

    @cached_property
    def spec(self) -> Spec:
        return self._describe()

    def _describe(self) -> Spec:
        metric = self.metric
        options = {name: getattr(metric, name) for name in metric._options()}
        # A stored address could send someone's key elsewhere, so it is never followed.
        repeatable = all(map(_is_plain, options.values())) and not options.pop("base_url", None)
        repeatable &= type(metric).__module__.startswith("refevals.")
        return Spec(
            signature=metric._signature(),
            formula=metric._formula,
            best=metric.best,
            worst=metric.worst,
            recipe={"metric": metric.name, "options": options} if repeatable else None,
        )

    def score(self, outputs: Any, reference_outputs: Any, inputs: Any) -> Result:
        pair = self._read(outputs, reference_outputs, inputs)
        return self._result(pair, self.metric._measure(pair))

    async def ascore(self, outputs: Any, reference_outputs: Any, inputs: Any) -> Result:
        pair = self._read(outputs, reference_outputs, inputs)
        measurement = await self.metric._ameasure(pair)
        if self.metric.explain and not self.metric._is_cheap(pair):
            return await asyncio.to_thread(self._result, pair, measurement)
        return self._result(pair, measurement)

    def score_rows(self, rows: Rows) -> Column:
        batch = rows.batch(*self.selectors)
        try:
            return self._column(batch, self.metric._measure_batch(batch))
        except ModelError as error:
            return self._failed(batch, error)

    async def ascore_rows(self, rows: Rows) -> Column:
        batch = await asyncio.to_thread(rows.batch, *self.selectors)
        try:
            measurements = await self.metric._ameasure_batch(batch)
        except ModelError as error:
            return await asyncio.to_thread(self._failed, batch, error)
        return await asyncio.to_thread(self._column, batch, measurements)

    def _read(self, outputs: Any, reference_outputs: Any, inputs: Any) -> Pair:
        metric = self.metric
        return extract(outputs, reference_outputs, inputs, metric.output_key, metric.reference_key)

    def _result(self, pair: Pair, measurement: Measurement) -> Result:
        formula = self.metric._formula
        values = formula.of_row(measurement.statistics)
        metadata = dict(zip(formula.parts, values[1:], strict=True)) if formula.parts else None
        return Result(values[0], self._comment(pair, measurement.comment), metadata)

    def _comment(self, pair: Pair, measured: str | None) -> str | None:
        if not self.metric.explain and not measured:
            return pair.comment
        why = self.metric._explain(pair) if self.metric.explain and not pair.crashed else None
        return " ".join(filter(None, (pair.comment, measured, why))) or None

    def _column(self, batch: Batch, measurements: Measurements) -> Column:
        errors = measurements.errors | batch.errors
        noted = {*batch.comments, *measurements.comments}
        comments = {
            row: comment
            for row in (range(len(batch)) if self.metric.explain else sorted(noted))
            if row not in errors
            and (comment := self._comment(batch.pair(row), measurements.comments.get(row)))
        }
        described = {row: describe(errors[row]) for row in sorted(errors)}
        return Column(self.spec, measurements.statistics, comments, described)

    def _failed(self, batch: Batch, error: Exception) -> Column:
        statistics = np.zeros((len(batch), self.metric._formula.width))
        errors = dict.fromkeys(range(len(batch)), describe(error))
        # The model's revision is unknown for now, so this description must not be cached.
        return Column(self._describe(), statistics, {}, errors)


def score_column(
    scorer: RowsScorer, rows: Rows, advance: Callable[[int], object] = lambda rows: None
) -> Column:
    columns = []
    for chunk in rows.chunks(scorer.chunk_rows):
        columns.append(scorer.score_rows(chunk))
        advance(len(chunk))
    return Column.join(columns)


def _is_plain(value: Any) -> bool:
    return value is None or type(value) in (str, bool, int, float)
