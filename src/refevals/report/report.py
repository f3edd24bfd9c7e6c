"""What a suite gives for many rows."""

import json
from collections.abc import AsyncIterable, Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol
from uuid import UUID

from refevals._errors import require
from refevals.data.table import Table
from refevals.evaluators.experiment_source import References, aread_experiment, read_experiment
from refevals.evaluators.upload import upload
from refevals.report import files, storage
from refevals.report.accuracy import Accuracy, accuracy_of
from refevals.report.confusion import Confusion, has_labels
from refevals.report.doubt import doubtful_rows
from refevals.report.edit_counts import Edits, has_edit_counts
from refevals.report.fields import FieldAccuracy, has_fields
from refevals.report.figures import Figures
from refevals.report.label_sample import sample
from refevals.report.row import Row
from refevals.report.slices import Slices, rows_by_value
from refevals.report.statistics.estimate import members_of_score
from refevals.report.tools import ToolAccuracy, has_tools
from refevals.report.views import describe
from refevals.report.views.exports import Tabular, with_rows
from refevals.report.views.view import View
from refevals.scoring.average import WEIGHTED_AVERAGE
from refevals.scoring.column import Column, Columns, crashed_rows, failed_rows
from refevals.scoring.member import Member


class _Suite(Protocol):
    def evaluate(self, predictions: Any, references: Any) -> "Report": ...
    async def aevaluate(self, predictions: Any, references: Any) -> "Report": ...


class Report(Figures, Tabular):
    """Scores of many rows. It comes from `MetricSuite.evaluate`, `from_experiment` or `load`.

    Rows with errors are left out of every mean. A score is None if no row has one.
    """

    def __init__(
        self, _table: Table, _columns: Columns, _members: Mapping[str, Member] | None = None
    ) -> None:
        super().__init__(_table, _columns, _members)
        self._name: str | None = None
        self._path: Path | None = None

    @property
    def name(self) -> str | None:
        """What comparisons call it: a name that you set, else its experiment's or its file's."""
        return self._name or (self._path.stem if self._path else None)

    @name.setter
    def name(self, name: str | None) -> None:
        require(isinstance(name, str | None), f"A report's name must be text, not {name!r:.40}.")
        self._name = name

    def by(self, attribute: str) -> Slices["Report"]:
        """A report for each value of an attribute. A row with a list of values is in each."""
        groups = rows_by_value(self._table.attributes, attribute)
        parts = {value: take(self, rows) for value, rows in groups.items()}
        for part in parts.values():
            part._whole_columns = self._whole_columns or self._columns  # noqa: SLF001
        return Slices(attribute, parts, _summary, self._columns, self)

    def confusion(self, name: str | None = None) -> Any:
        """Which labels label_match saw taken for which, or which words an error rate did."""
        name, column = self._chosen(
            name, lambda each: has_labels(each) or has_edit_counts(each), "label_match"
        )
        if has_edit_counts(column):
            return with_rows(Edits(name, self._table, column), self)
        return with_rows(Confusion(name, column), self)

    def fields(self, name: str | None = None) -> FieldAccuracy:
        """How often each field is right, by a metric such as field_f1."""
        return with_rows(FieldAccuracy(*self._chosen(name, has_fields, "field_f1")), self)

    def tools(self, name: str | None = None) -> ToolAccuracy:
        """How often each tool is called rightly, by a metric such as tool_call_match."""
        return with_rows(ToolAccuracy(*self._chosen(name, has_tools, "tool_call_match")), self)

    def doubtful(self, name: str | None = None) -> list[Row]:
        """The rows that answer_match's rules were unsure of. By default, in any member."""
        columns = self._columns.values() if name is None else [self._column(name)]
        return [self.rows[row] for row in sorted(set().union(*map(doubtful_rows, columns)))]

    def sample_to_label(
        self, count: int = 100, name: str | None = None, labels: Any = None, seed: int = 0
    ) -> "Report":
        """A report of the rows whose labels would say most, apart from those in `labels`."""
        drawn = Report(
            *sample(self._table, self._columns, count, name, labels, seed), self._members
        )
        drawn.name = self.name
        return drawn

    def accuracy(self, labels: Any, name: str | None = None) -> Accuracy:
        """The share of all rows that people would pass, from their labels of some.

        `labels` is a list with None for no label, an attribute's name, or a mapping from id to
        label. With repeats, the key is (id, n) for an id's nth row. `name` is the metric's.
        """
        return accuracy_of(self._table, self._columns, labels, name)

    def to_langsmith(self, client: Any = None, queue: str | None = None) -> None:
        """Write the scores to their experiment as feedback, and add the rows to a `queue`."""
        upload(self._table, self._columns, client, queue)

    def _chosen(
        self, name: str | None, fits: Callable[[Column], bool], example: str
    ) -> tuple[str, Column]:
        """The named metric, or else the only one that fits."""
        if name is None:
            fitting = [each for each, column in self._columns.items() if fits(column)]
            require(fitting, f"The report has no scores from {example}. Add it to the suite.")
            require(len(fitting) == 1, f"Name one of these metrics: {', '.join(fitting)}.")
            name = fitting[0]
        return name, self._column(name)

    def to_dict(self) -> dict[str, Any]:
        """What `save` writes."""
        document: dict[str, Any] = json.loads("".join(files.json_pieces(document_of(self))))
        return document

    def save(self, path: files.PathLike) -> None:
        """Write versioned JSON, which `Report.load` opens in this and every later release."""
        require(
            Path(path).suffix.lower() not in (".html", ".csv"),
            "save writes JSON. For other formats, use to_html(path) or to_csv(path).",
        )
        files.write(path, files.json_pieces(document_of(self)))

    @classmethod
    def load(cls, path: files.PathLike) -> "Report":
        with files.reading(path, "report", storage.FORMAT_VERSION) as document:
            table, columns, name = storage.parse(document)
        report = cls(table, columns)
        report._name, report._path = name, Path(path)
        return report

    @classmethod
    def from_experiment(
        cls,
        results: str | UUID | Iterable[Any],
        suite: _Suite,
        client: Any = None,
        references: References = "original",
    ) -> "Report":
        """Score a LangSmith experiment's outputs, without calling the target.

        Pass its name or id, or what `langsmith.evaluate` returned. People's feedback on the runs
        becomes attributes; with a results object, only if a `client` is given.
        references="latest" scores against the dataset as it is now.
        """
        _require_suite(suite)
        table, name = read_experiment(results, client, references)
        report = suite.evaluate(table, None)
        report.name = name
        return report

    @classmethod
    async def afrom_experiment(
        cls,
        results: str | UUID | Iterable[Any] | AsyncIterable[Any],
        suite: _Suite,
        client: Any = None,
        references: References = "original",
    ) -> "Report":
        """As `from_experiment`, also for the results of `aevaluate` and for async members."""
        _require_suite(suite)
        table, name = await aread_experiment(results, client, references)
        report = await suite.aevaluate(table, None)
        report.name = name
        return report

    def _document(self) -> dict[str, Any]:
        return storage.dump(self._table, self._columns, self._name)

    def _view(self) -> View:
        return describe.view_of(self._table, self._columns, self.interval, self._repeats)

    def _flat_columns(self) -> dict[str, Any]:
        return describe.flat_columns(self._table, self._columns)

    def _index(self) -> Any:
        return self._table.index

    def __eq__(self, other: object) -> bool:
        unnamed = {"name": None}
        return isinstance(other, Report) and self.to_dict() | unnamed == other.to_dict() | unnamed

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._table, self._columns), {"_name": self._name, "_path": self._path}

    def __repr__(self) -> str:
        return f"<Report of {self.sample_count:,} rows: {self.scores}>"


def contents(report: Report) -> tuple[Table, Columns]:
    """A report's texts and columns, for the package's own use. As a method, it would be public."""
    return report._table, report._columns  # noqa: SLF001


def members_behind(report: Report) -> Mapping[str, Member] | None:
    """The members that made it, which a calibration goes on to use. They are never stored."""
    return report._members  # noqa: SLF001


def document_of(report: Report) -> dict[str, Any]:
    """As `to_dict`, but the rows are made one at a time, which takes far less memory."""
    return report._document()  # noqa: SLF001


def take(report: Report, rows: Sequence[int]) -> Report:
    """A report of only these rows, in this order."""
    table, columns = contents(report)
    taken = {name: column.take(rows) for name, column in columns.items()}
    return Report(table.take(rows), taken, members_behind(report))


def names_of(reports: Sequence[Report], otherwise: Sequence[str]) -> list[str]:
    """Names that tell the reports apart: their own, else their files', else the stand-ins."""
    own = [report.name for report in reports]
    paths = [report._path for report in reports]  # noqa: SLF001
    stems = [path.stem if path else None for path in paths]
    for names in own, stems, [str(path) if path else None for path in paths]:
        filled = [name or stand_in for name, stand_in in zip(names, otherwise, strict=True)]
        if len(set(filled)) == len(filled):
            return filled
    return list(otherwise)


def _summary(report: Report) -> list[dict[str, Any]]:
    """A record for each metric."""
    table, columns = contents(report)
    records = []
    for name, score in (report.corpus_scores | {WEIGHTED_AVERAGE: report.weighted_average}).items():
        low, high = (None, None) if score is None else report.interval(name)
        records.append(
            {
                "metric": name,
                "rows": len(table),
                "score": score,
                "low": low,
                "high": high,
                "crashes": len(crashed_rows(columns)),
                "errors": len(failed_rows(members_of_score(columns, name))),
            }
        )
    return records


def _require_suite(suite: Any) -> None:
    require(hasattr(suite, "aevaluate"), "The second argument must be a MetricSuite.")
