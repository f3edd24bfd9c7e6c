"""What a suite gives for many rows."""

from collections.abc import AsyncIterable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol

from refevals._errors import require
from refevals.report import files, storage
from refevals.report.results import Results
from refevals.report.row import LazyRows, Row
from refevals.report.views import describe
from refevals.report.views.exports import Shown
from refevals.report.views.view import View
from refevals.scoring.scorer import RowsScorer


class _Suite(Protocol):
    def evaluate(self, predictions: Any, references: Any, inputs: Any) -> "Report": ...
    async def aevaluate(self, predictions: Any, references: Any, inputs: Any) -> "Report": ...


class Report(Shown):
    """Scores of many rows. It comes from `MetricSuite.evaluate`, `from_experiment` or `load`.

    Rows with errors are left out of every mean. A score is None if no row has one.
    """

    def __init__(self, _results: Results, _scorers: Mapping[str, RowsScorer] | None = None) -> None:
        self._results = _results
        self._scorers = _scorers
        """The members that made it, which a calibration goes on to use. They are never stored."""

    @property
    def sample_count(self) -> int:
        return len(self._results)

    @property
    def scores(self) -> dict[str, float | None]:
        """Each metric's mean over the rows."""
        return {name: column.mean for name, column in self._results.columns.items()}

    @property
    def corpus_scores(self) -> dict[str, float | None]:
        """From pooled counts for BLEU, chrF and error rates; the mean for other metrics."""
        return {name: column.corpus_score for name, column in self._results.columns.items()}

    @property
    def weighted_average(self) -> float | None:
        """Of the metrics' means. An error rate enters as each row's max(0, 1 - rate)."""
        return self._results.weighted_average

    @property
    def error_counts(self) -> dict[str, int]:
        return {name: len(column.errors) for name, column in self._results.columns.items()}

    @property
    def signatures(self) -> dict[str, str]:
        """Each metric's options, model and version."""
        return self._results.signatures

    @property
    def rows(self) -> Sequence[Row]:
        return LazyRows(self.sample_count, self._results.row)

    def interval(self, name: str) -> tuple[float, float]:
        """A seeded 95% bootstrap interval around a corpus score, or around "weighted_average"."""
        return self._results.interval(name)

    def to_dict(self) -> dict[str, Any]:
        """What `save` writes."""
        document = storage.dump(self._results)
        return document | {"rows": list(document["rows"])}

    def save(self, path: files.PathLike) -> None:
        """Write versioned JSON, which `Report.load` opens in this and every later release."""
        require(
            Path(path).suffix.lower() not in (".html", ".csv"),
            "save writes JSON. For other formats, use to_html(path) or to_csv(path).",
        )
        files.write(path, files.json_pieces(storage.dump(self._results)))

    @classmethod
    def load(cls, path: files.PathLike) -> "Report":
        with files.reading(path, "report", storage.FORMAT_VERSION) as document:
            return cls(storage.parse(document))

    @classmethod
    def from_experiment(cls, results: Iterable[Any], suite: _Suite) -> "Report":
        """Score the outputs that `langsmith.evaluate` returned, without calling the target."""
        require(
            isinstance(results, Iterable),
            "Pass what langsmith.evaluate returned. For the results of aevaluate, use "
            "`await Report.afrom_experiment(results, suite)`.",
        )
        rows = list(results)
        return suite.evaluate(*_columns_of(rows))._with_ids_of(rows)

    @classmethod
    async def afrom_experiment(
        cls, results: Iterable[Any] | AsyncIterable[Any], suite: _Suite
    ) -> "Report":
        """As `from_experiment`, for the results of `aevaluate` and for async members."""
        rows = [row async for row in results] if isinstance(results, AsyncIterable) else [*results]
        return (await suite.aevaluate(*_columns_of(rows)))._with_ids_of(rows)

    def _with_ids_of(self, rows: list[Any]) -> "Report":
        self._results.texts.example_ids = [str(row["example"].id) for row in rows]
        return self

    def _view(self) -> View:
        return describe.view_of(self._results)

    def _flat_columns(self) -> dict[str, Any]:
        return describe.flat_columns(self._results)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Report) and self.to_dict() == other.to_dict()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._results,)

    def __repr__(self) -> str:
        return f"<Report of {self.sample_count:,} rows: {self.scores}>"


def _columns_of(rows: list[Any]) -> tuple[list[Any], list[Any], list[Any]]:
    return (
        [None if row["run"].error else row["run"].outputs for row in rows],
        [row["example"].outputs for row in rows],
        [row["example"].inputs for row in rows],
    )
