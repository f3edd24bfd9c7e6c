"""The half of a report that gives its figures. report.py slices, shows and stores it."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from refevals._errors import require
from refevals.data.table import Table
from refevals.report.gates.checks import as_limits, failed_assertion, failures_of, unless_allowed
from refevals.report.gates.scores import ScoreGates
from refevals.report.repeats import Repeats, repeats_of
from refevals.report.row import LazyRows, Row
from refevals.report.statistics.estimate import Ints, estimate_of, number_examples
from refevals.report.statistics.pass_at import chance_of_all, chance_of_any, enough_tries
from refevals.report.voting import majority_of
from refevals.scoring.average import WEIGHTED_AVERAGE, average_of_means
from refevals.scoring.column import Column, Columns
from refevals.scoring.member import Member


class Figures:
    def __init__(
        self, table: Table, columns: Columns, members: Mapping[str, Member] | None
    ) -> None:
        self._table, self._columns, self._members = table, columns, members
        self._intervals: dict[str, tuple[float, float]] = {}
        self._whole_columns: Columns | None = None
        """In a slice, those of the report that it was cut from."""

    @property
    def sample_count(self) -> int:
        return len(self._table)

    @property
    def scores(self) -> dict[str, float | None]:
        """Each metric's mean over the rows."""
        return {name: column.mean for name, column in self._columns.items()}

    @property
    def corpus_scores(self) -> dict[str, float | None]:
        """From pooled counts for BLEU, chrF and error rates; the mean for other metrics."""
        return {name: column.corpus_score for name, column in self._columns.items()}

    @property
    def weighted_average(self) -> float | None:
        """Of the metrics' means. An error rate enters as each row's max(0, 1 - rate)."""
        return average_of_means(self._columns)

    @property
    def error_counts(self) -> dict[str, int]:
        return {name: len(column.errors) for name, column in self._columns.items()}

    @property
    def signatures(self) -> dict[str, str]:
        """Each metric's options, model and version."""
        return {name: column.spec.signature for name, column in self._columns.items()}

    @property
    def rows(self) -> Sequence[Row]:
        return LazyRows(self._table, self._columns)

    def interval(self, name: str) -> tuple[float, float]:
        """A seeded 95% interval around a corpus score, or around "weighted_average"."""
        if name not in self._intervals:
            scores = self.scores | {WEIGHTED_AVERAGE: self.weighted_average}
            require(name in scores, f"The report has no {name!r}. It has: {', '.join(scores)}.")
            require(
                scores[name] is not None, f"No row has a score for {name!r}. See the rows' errors."
            )
            estimate = estimate_of(
                self._columns, name, np.arange(self.sample_count), self._examples
            )
            self._intervals[name] = estimate.interval()
        return self._intervals[name]

    def require(
        self,
        at_least: Mapping[str, float] | None = None,
        at_most: Mapping[str, float] | None = None,
        allow_errors: bool = False,
    ) -> None:
        """Raise AssertionError, with the worst rows, if a corpus score is beyond its limit.

        A limit's name is a metric, "weighted_average", or a field such as "field_f1.total".
        Rows with errors fail too, unless `allow_errors`.
        """
        __tracebackhide__ = True  # pytest then points at the caller's line.
        gates = ScoreGates(self._table, self._columns, self._whole_columns)
        checks = gates.checks(as_limits(at_least, "at_least"), as_limits(at_most, "at_most"))
        if failures := failures_of(checks) + unless_allowed(gates.errors(), allow_errors):
            raise failed_assertion(failures)

    def pass_at(self, name: str, k: int = 1) -> float:
        """The chance that at least one of k tries at an example passes, from its repeats."""
        tries = enough_tries("pass_at", name, self._column(name), self._table.ids, k)
        return chance_of_any(tries, k)

    def pass_all(self, name: str, k: int = 1) -> float:
        """The chance that all of k tries at an example pass, from its repeats."""
        tries = enough_tries("pass_all", name, self._column(name), self._table.ids, k)
        return chance_of_all(tries, k)

    def majority(self, name: str) -> float:
        """The accuracy of each example's commonest answer. Answers that tie share the credit."""
        return majority_of(name, self._table, self._column(name), (self._members or {}).get(name))

    def _column(self, name: str) -> Column:
        known = ", ".join(self._columns)
        require(name in self._columns, f"The report has no metric {name!r}. It has: {known}.")
        return self._columns[name]

    @cached_property
    def _examples(self) -> Ints:
        return number_examples(self._table.ids, self.sample_count)

    @cached_property
    def _repeats(self) -> list[Repeats]:
        return list(repeats_of(self._table, self._columns, self._members or {}))
