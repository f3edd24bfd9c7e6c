"""Each field's accuracy, from the rows of field_f1."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from refevals._errors import require
from refevals.metrics.fields import FieldF1, counts_by_path
from refevals.report.confusion import Confusion, has_labels
from refevals.report.tallies import tally_grid
from refevals.report.tools import ToolAccuracy, has_tools
from refevals.report.views.exports import Sectioned, sections_of
from refevals.report.views.view import Section
from refevals.scoring.column import Column

_SHOWN_FIELDS = 30


class FieldScores(NamedTuple):
    """Counts of one field's values over all rows. A field's own evaluator makes them fractions."""

    right: float
    wrong: float
    missing: int
    extra: int

    @property
    def accuracy(self) -> float:
        return self.right / (self.right + self.wrong + self.missing + self.extra)


class FieldAccuracy(Sectioned, Mapping[str, FieldScores]):
    """What `report.fields(name)` gives: each dotted path's figures, the least accurate first.

    A row in which neither side has the field does not count, nor does one with an error.
    """

    def __init__(self, _name: str, _column: Column) -> None:
        require(
            has_fields(_column),
            f"{_name!r} is not a field_f1, so it has no fields. Add one to the suite.",
        )
        self._name, self._column = _name, _column
        totals: dict[str, list[float]] = defaultdict(lambda: [0, 0, 0, 0])
        for _, path, (right, wrong, missing, extra) in self._counts():
            total = totals[path]
            total[0] += right
            total[1] += wrong
            total[2] += missing
            total[3] += extra
        scores = {path: FieldScores._make(total) for path, total in totals.items()}
        self._fields = dict(sorted(scores.items(), key=_worst_first))

    def __getitem__(self, path: str) -> FieldScores:
        return self._fields[path]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    def _counts(self) -> Iterator[tuple[int, str, tuple[float, float, float, float]]]:
        """Each row and path, with its counts in the order of FieldScores."""
        for row, details in self._column.details.items():
            if row not in self._column.errors:
                for path, (matches, ours, theirs) in counts_by_path(details).items():
                    both = ours if ours < theirs else theirs
                    yield row, path, (matches, both - matches, theirs - both, ours - both)

    def _sections(self) -> list[Section]:
        lines = [(path, each.accuracy, each) for path, each in _most_telling(self._fields)]
        notes = []
        if len(lines) < len(self):
            notes.append(
                f"Of {len(self):,} fields, the {len(lines)} with the most faults are shown."
            )
        outcomes = {outcome: f"is {outcome}" for outcome in FieldScores._fields}
        grid = tally_grid(self._name, "field", outcomes, lines, self._counts())
        return [Section(f"{self._name}: fields, worst first", grid, notes)]

    def __repr__(self) -> str:
        accuracies = {path: round(each.accuracy, 4) for path, each in _most_telling(self._fields)}
        return f"<FieldAccuracy of {len(self):,} fields: {accuracies}>"


def has_fields(column: Column) -> bool:
    return column.spec.signature.startswith(f"{FieldF1.name}|")


def breakdown(name: str, column: Column) -> list[Section]:
    """The tables that a report shows for a column, beyond its scores. Most metrics have none."""
    if has_fields(column) and (fields := FieldAccuracy(name, column)):
        return sections_of(fields)
    if has_tools(column) and (tools := ToolAccuracy(name, column)):
        return sections_of(tools)
    if has_labels(column) and column.scored.any() and column.details:
        return sections_of(Confusion(name, column))
    return []


def _faults(scores: FieldScores) -> float:
    return scores.wrong + scores.missing + scores.extra


def _worst_first(field: tuple[str, FieldScores]) -> tuple[float, float, str]:
    path, scores = field
    return scores.accuracy, -_faults(scores), path


def _most_telling(fields: dict[str, FieldScores]) -> list[tuple[str, FieldScores]]:
    """Keys that a model made up once have an accuracy of 0, and must not crowd out the others."""
    most_faults = sorted(fields.items(), key=lambda field: -_faults(field[1]))
    return sorted(most_faults[:_SHOWN_FIELDS], key=_worst_first)
