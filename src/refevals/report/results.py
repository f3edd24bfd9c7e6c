"""A suite's texts and columns, and what follows from them. Report is their public face."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from refevals._errors import require
from refevals.report.resample import Estimate
from refevals.report.row import Row
from refevals.report.texts import Texts
from refevals.scoring.column import WEIGHTED_AVERAGE, Column, weighted, weighted_average
from refevals.scoring.formulas import Floats


@dataclass(eq=False)
class Results:
    texts: Texts
    columns: dict[str, Column]
    weights: dict[str, float]
    _intervals: dict[str, tuple[float, float]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def names(self) -> list[str]:
        return [*self.columns, WEIGHTED_AVERAGE]

    @property
    def signatures(self) -> dict[str, str]:
        return {name: column.spec.signature for name, column in self.columns.items()}

    @cached_property
    def weighted_average(self) -> float | None:
        members = weighted(self.columns, self.weights)
        if not all(column.scored.any() for column in members.values()):
            return None
        goodness = {name: column.mean_goodness for name, column in members.items()}
        return float(weighted_average(goodness, self.weights))

    @cached_property
    def _row_averages(self) -> Floats:
        goodness = {name: each.spec.goodness(each.scores) for name, each in self.columns.items()}
        averages: Floats = weighted_average(goodness, self.weights)
        return averages

    def row_scores(self, name: str) -> Floats:
        """NaN where a row failed."""
        return self._row_averages if name == WEIGHTED_AVERAGE else self.columns[name].scores

    def direction(self, name: str) -> int:
        """1 where higher is better, and -1 where lower is."""
        return -1 if name in self.columns and self.columns[name].spec.lower_is_better else 1

    def estimate(self, name: str) -> Estimate:
        if name == WEIGHTED_AVERAGE:
            return Estimate.of_average(self.columns, self.weights)
        return Estimate.of_corpus(self.columns[name])

    def has_score(self, name: str) -> bool:
        score = self.weighted_average if name == WEIGHTED_AVERAGE else self.columns[name].mean
        return score is not None

    def interval(self, name: str) -> tuple[float, float]:
        require(name in self.names, f"The report has no {name!r}. It has: {', '.join(self.names)}.")
        require(self.has_score(name), f"No row has a score for {name!r}. See the rows' errors.")
        if name not in self._intervals:
            self._intervals[name] = self.estimate(name).interval()
        return self._intervals[name]

    def take(self, rows: Sequence[int] | NDArray[np.int64]) -> "Results":
        indexes = np.asarray(rows, np.int64).tolist()
        texts = [column and [column[i] for i in indexes] for column in vars(self.texts).values()]
        columns = {name: column.take(indexes) for name, column in self.columns.items()}
        return Results(Texts(*texts), columns, self.weights)

    def row(self, index: int) -> Row:
        texts, columns = self.texts, self.columns.items()
        scores: dict[str, float | None] = dict.fromkeys(self.columns)
        metadata = {}
        for name, column in columns:
            if index not in column.errors:
                score, *parts = column.values[index].tolist()
                scores[name] = bool(score) if column.spec.best is True else score
                if parts:
                    metadata[name] = dict(zip(column.spec.formula.parts, parts, strict=True))
        average = float(self._row_averages[index])
        return Row(
            index=index,
            prediction=texts.predictions[index],
            reference=texts.references[index],
            question=texts.questions[index],
            example_id=texts.example_ids[index] if texts.example_ids else None,
            scores=scores,
            weighted_average=None if math.isnan(average) else average,
            metadata=metadata,
            comments={name: c.comments[index] for name, c in columns if index in c.comments},
            errors={name: c.errors[index] for name, c in columns if index in c.errors},
        )
