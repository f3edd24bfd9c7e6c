"""What a suite gives for many rows."""

from collections.abc import AsyncIterable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from refevals._errors import require
from refevals.data.table import Table
from refevals.evaluators.experiment_table import table_of_runs
from refevals.report import files, storage
from refevals.report.resample import Estimate
from refevals.report.row import LazyRows, Row, build_row
from refevals.report.views import describe
from refevals.report.views.exports import Viewable
from refevals.report.views.view import View
from refevals.scoring.average import WEIGHTED_AVERAGE, average_of_means
from refevals.scoring.column import Columns
from refevals.scoring.member import Member


class _Suite(Protocol):
    def evaluate(self, predictions: Any, references: Any) -> "Report": ...
    async def aevaluate(self, predictions: Any, references: Any) -> "Report": ...


class Report(Viewable):
    """Scores of many rows. It comes from `MetricSuite.evaluate`, `from_experiment` or `load`.

    Rows with errors are left out of every mean. A score is None if no row has one.
    """

    def __init__(
        self, _table: Table, _columns: Columns, _members: Mapping[str, Member] | None = None
    ) -> None:
        self._table, self._columns, self._members = _table, _columns, _members
        self._intervals: dict[str, tuple[float, float]] = {}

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
        return LazyRows(self.sample_count, partial(build_row, self._table, self._columns))

    def interval(self, name: str) -> tuple[float, float]:
        """A seeded 95% bootstrap interval around a corpus score, or around "weighted_average"."""
        if name not in self._intervals:
            scores = self.scores | {WEIGHTED_AVERAGE: self.weighted_average}
            require(name in scores, f"The report has no {name!r}. It has: {', '.join(scores)}.")
            require(
                scores[name] is not None, f"No row has a score for {name!r}. See the rows' errors."
            )
            self._intervals[name] = Estimate.of(self._columns, name).interval()
        return self._intervals[name]

    def to_dict(self) -> dict[str, Any]:
        """What `save` writes."""
        document = storage.dump(self._table, self._columns)
        return document | {"rows": list(document["rows"])}

    def save(self, path: files.PathLike) -> None:
        """Write versioned JSON, which `Report.load` opens in this and every later release."""
        require(
            Path(path).suffix.lower() not in (".html", ".csv"),
            "save writes JSON. For other formats, use to_html(path) or to_csv(path).",
        )
        files.write(path, files.json_pieces(storage.dump(self._table, self._columns)))

    @classmethod
    def load(cls, path: files.PathLike) -> "Report":
        with files.reading(path, "report", storage.FORMAT_VERSION) as document:
            return cls(*storage.parse(document))

    @classmethod
    def from_experiment(cls, results: Iterable[Any], suite: _Suite) -> "Report":
        """Score the outputs that `langsmith.evaluate` returned, without calling the target."""
        require(
            isinstance(results, Iterable),
            "Pass what langsmith.evaluate returned. For the results of aevaluate, use "
            "`await Report.afrom_experiment(results, suite)`.",
        )
        return suite.evaluate(_table_of(list(results)), None)

    @classmethod
    async def afrom_experiment(
        cls, results: Iterable[Any] | AsyncIterable[Any], suite: _Suite
    ) -> "Report":
        """As `from_experiment`, for the results of `aevaluate` and for async members."""
        rows = [row async for row in results] if isinstance(results, AsyncIterable) else [*results]
        return await suite.aevaluate(_table_of(rows), None)

    def _view(self) -> View:
        return describe.view_of(self._table, self._columns, self.interval)

    def _flat_columns(self) -> dict[str, Any]:
        return describe.flat_columns(self._table, self._columns)

    def _index(self) -> Any:
        return self._table.index

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Report) and self.to_dict() == other.to_dict()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._table, self._columns)

    def __repr__(self) -> str:
        return f"<Report of {self.sample_count:,} rows: {self.scores}>"


def contents(report: Report) -> tuple[Table, Columns]:
    """A report's texts and columns, for the package's own use. As a method, it would be public."""
    return report._table, report._columns  # noqa: SLF001


def members_behind(report: Report) -> Mapping[str, Member] | None:
    """The members that made it, which a calibration goes on to use. They are never stored."""
    return report._members  # noqa: SLF001


def take(report: Report, rows: Sequence[int]) -> Report:
    """A report of only these rows, in this order."""
    table, columns = contents(report)
    taken = {name: column.take(rows) for name, column in columns.items()}
    return Report(table.take(rows), taken, members_behind(report))


def _table_of(rows: list[Any]) -> Table:
    return table_of_runs([row["run"] for row in rows], [row["example"] for row in rows])
