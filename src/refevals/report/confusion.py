"""Which labels a classifier mistakes for which, from the rows of label_match."""

from collections import defaultdict
from functools import cache, cached_property
from typing import Any, TypeVar

from refevals._errors import require
from refevals.kinds.choice.labels import canonical_label
from refevals.metrics.label import ClassScores, LabelMatch, class_scores, confusions, macro_f1
from refevals.report.views.exports import Sectioned
from refevals.report.views.view import Grid, Section, Selection, number, shorten_apart
from refevals.scoring.column import Column

_Value = TypeVar("_Value")
_Cell = tuple[str, str | None]
"""A reference's label and an output's."""

_MOST_CLASSES = 2_000
"""Of `matrix`, whose cells grow with the square."""
_SHOWN_CLASSES = 30
_SHOWN_COLUMNS = 10
_LONGEST_NAME = 100
_OTHERS = "(others)"
_NO_LABEL = "(no label)"


class _ByLabel(dict[Any, _Value]):
    """Any spelling of a label finds it, as True finds "yes"."""

    def __missing__(self, label: Any) -> _Value:
        for known in self if label is not None else ():
            if known is not None and canonical_label(known) == canonical_label(label):
                return self[known]
        raise KeyError(label)


class Confusion(Sectioned):
    """What `report.confusion(name)` gives. Rows with errors are left out.

    The classes are the labels that occur on either side, as in scikit-learn. A reply with no label
    lowers the recall of its row's class, and is no class itself.
    """

    def __init__(self, _name: str, _column: Column) -> None:
        require(
            has_labels(_column),
            f"{_name!r} is not a label_match, so it has no confusion matrix. Add one to the suite.",
        )
        self._name, self._column, self._counted = _name, _column, confusions(_column)
        require(self._counted, f"No row has a score for {_name!r}. See the rows' errors.")

    @cached_property
    def classes(self) -> dict[str, ClassScores]:
        """Each label's `precision`, `recall`, `f1` and `support`."""
        return _ByLabel(class_scores(self._counted))

    @cached_property
    def matrix(self) -> dict[str, dict[str | None, int]]:
        """`matrix[reference][output]` counts rows. The output is None for replies with no label."""
        require(
            len(self.classes) <= _MOST_CLASSES,
            f"There are {len(self.classes):,} labels. A matrix holds at most {_MOST_CLASSES:,}. "
            "Use `classes`, or pass labels=[...] to label_match if replies are free text.",
        )
        outputs = [*self.classes, None] if self._unlabelled else list(self.classes)
        return _ByLabel(
            (reference, _Counts((output, self._counted[reference, output]) for output in outputs))
            for reference in self.classes
        )

    @property
    def macro_f1(self) -> float:
        """The mean of the classes' F1."""
        return macro_f1(self._counted)

    @property
    def _unlabelled(self) -> int:
        return sum(count for (_, output), count in self._counted.items() if output is None)

    def _sections(self) -> list[Section]:
        is_small = len(self.classes) <= _SHOWN_COLUMNS
        return [
            self._matrix_section() if is_small else self._mistakes_section(),
            self._class_section(),
        ]

    @cached_property
    def _names(self) -> dict[str | None, str]:
        labels = list(self.classes)
        names = zip(labels, shorten_apart(labels, _LONGEST_NAME), strict=True)
        return {None: _NO_LABEL, **dict(names)}

    @cached_property
    def _rows(self) -> dict[_Cell, list[int]]:
        """The rows that each cell of the matrix counts."""
        classes = {canonical_label(label): label for label in self.classes}
        class_of = cache(lambda label: label and classes.get(canonical_label(label)))
        rows = defaultdict(list)
        for row, (reference, output) in self._column.details.items():
            if row not in self._column.errors:
                rows[classes[canonical_label(reference)], class_of(output)].append(row)
        return rows

    def _of_cell(self, cell: _Cell) -> Selection:
        reference, output = (self._names[label] for label in cell)
        return Selection(f"{self._name}: {reference} taken for {output}", self._rows.get(cell, ()))

    def _of_class(self, label: str) -> Selection:
        """The rows whose reference has the label. If none has, those whose output has it."""
        at, side = (0, "reference") if self.classes[label].support else (1, "output")
        rows = [row for cell, each in self._rows.items() if cell[at] == label for row in each]
        return Selection(f"{self._name}: the {side} is {self._names[label]}", rows)

    def _matrix_section(self) -> Section:
        outputs = next(iter(self.matrix.values()))
        cells = [
            [self._names[reference], *(f"{count:,}" for count in counts.values())]
            for reference, counts in self.matrix.items()
        ]
        filled = {
            (line, column): (reference, output)
            for line, (reference, counts) in enumerate(self.matrix.items())
            for column, (output, count) in enumerate(counts.items(), 1)
            if count
        }
        grid = Grid(
            ["reference", *(self._names[output] for output in outputs)],
            cells,
            shades={place: self._shade(cell) for place, cell in filled.items()},
            is_matrix=True,
            line_rows=list(map(self._of_class, self.matrix)),
            cell_rows={place: self._of_cell(cell) for place, cell in filled.items()},
        )
        return Section(f"{self._name}: references down, outputs across", grid)

    def _shade(self, cell: _Cell) -> float:
        """Its share of its reference's rows, which is negative off the diagonal."""
        reference, output = cell
        share = self._counted[cell] / self.classes[reference].support
        return share if output == reference else -share

    def _mistakes_section(self) -> Section:
        """A matrix of many classes is too wide to read."""
        mistakes = [cell for cell, _ in self._counted.most_common() if cell[0] != cell[1]]
        shown, others = mistakes[:_SHOWN_CLASSES], mistakes[_SHOWN_CLASSES:]
        cells = [[*map(self._names.__getitem__, c), f"{self._counted[c]:,}"] for c in shown]
        line_rows, notes = list(map(self._of_cell, shown)), []
        if others:
            rows = [row for cell in others for row in self._rows[cell]]
            cells.append([_OTHERS, _OTHERS, f"{len(rows):,}"])
            line_rows.append(Selection(f"{self._name}: other confusions", rows))
            notes.append(f"The commonest {len(shown)} of {len(mistakes):,} confusions are named.")
        grid = Grid(["reference", "output", "rows"], cells, texts=range(2), line_rows=line_rows)
        return Section(f"{self._name}: the most frequent confusions", grid, notes)

    def _class_section(self) -> Section:
        shown = sorted(self.classes, key=lambda label: self.classes[label].f1)[:_SHOWN_CLASSES]
        cells = [
            [self._names[label], *map(number, scores[:3]), f"{scores.support:,}"]
            for label in shown
            for scores in [self.classes[label]]
        ]
        notes = [f"Macro F1: {number(self.macro_f1)}"]
        if len(shown) < len(self.classes):
            notes.append(f"The worst {len(shown)} of {len(self.classes):,} classes are shown.")
        headers = ["class", "precision", "recall", "F1", "support"]
        grid = Grid(headers, cells, line_rows=list(map(self._of_class, shown)))
        return Section(f"{self._name}: classes, worst first", grid, notes)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Confusion) and self._counted == other._counted

    def __repr__(self) -> str:
        return f"<Confusion of {len(self.classes):,} classes: macro F1 {number(self.macro_f1)}>"


class _Counts(_ByLabel[int]):
    def __missing__(self, label: Any) -> int:
        """The column for no label is left out where it would be empty, but can still be read."""
        return 0 if label is None else super().__missing__(label)


def has_labels(column: Column) -> bool:
    return column.spec.signature.startswith(f"{LabelMatch.name}|")
