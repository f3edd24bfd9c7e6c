"""Which labels a classifier mistakes for which, from the rows of label_match."""

from functools import cached_property
from typing import Any, TypeVar

from refevals._errors import require
from refevals.kinds.choice.labels import canonical_label
from refevals.metrics.label import ClassScores, LabelMatch, class_scores, confusions, macro_f1
from refevals.report.views.exports import Sectioned
from refevals.report.views.view import Grid, Section, number, shorten
from refevals.scoring.column import Column

_Value = TypeVar("_Value")

_MOST_CLASSES = 2_000
"""Of `matrix`, whose cells grow with the square."""
_SHOWN_CLASSES = 30
_SHOWN_COLUMNS = 10
_LONGEST_NAME = 40
_LONGEST_HEADER = 12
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
        self._name, self._counted = _name, confusions(_column)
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

    def _matrix_section(self) -> Section:
        outputs = next(iter(self.matrix.values()))
        headers = [
            _NO_LABEL if each is None else shorten(each, _LONGEST_HEADER) for each in outputs
        ]
        cells = [
            [_name(reference), *(f"{count:,}" for count in counts.values())]
            for reference, counts in self.matrix.items()
        ]
        title = f"{self._name}: references down, outputs across"
        return Section(title, Grid(["reference", *headers], cells, shades=self._shades()))

    def _shades(self) -> dict[tuple[int, int], float]:
        """Each cell's share of its reference's rows, which is negative off the diagonal."""
        return {
            (line, column): (count if output == reference else -count) / sum(counts.values())
            for line, (reference, counts) in enumerate(self.matrix.items())
            for column, (output, count) in enumerate(counts.items(), 1)
            if count
        }

    def _mistakes_section(self) -> Section:
        """A matrix of many classes is too wide to read."""
        mistakes = [
            (pair, count) for pair, count in self._counted.most_common() if pair[0] != pair[1]
        ]
        cells = [[*map(_name, pair), f"{count:,}"] for pair, count in mistakes[:_SHOWN_CLASSES]]
        grid = Grid(["reference", "output", "rows"], cells, texts=range(2))
        return Section(f"{self._name}: the most frequent confusions", grid)

    def _class_section(self) -> Section:
        worst_first = sorted(self.classes.items(), key=lambda each: each[1].f1)
        cells = [
            [_name(label), *map(number, scores[:3]), f"{scores.support:,}"]
            for label, scores in worst_first[:_SHOWN_CLASSES]
        ]
        notes = [f"Macro F1: {number(self.macro_f1)}"]
        if len(cells) < len(worst_first):
            notes.append(f"The worst {len(cells)} of {len(worst_first):,} classes are shown.")
        grid = Grid(["class", "precision", "recall", "F1", "support"], cells)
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


def _name(label: str | None) -> str:
    return _NO_LABEL if label is None else shorten(label, _LONGEST_NAME)
