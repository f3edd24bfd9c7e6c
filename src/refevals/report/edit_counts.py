"""An error rate's totals of substitutions, deletions and insertions, and its commonest confusions.

Scoring keeps only the counts. Confusions are found from the report's texts when they are asked for.
"""

import math
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from refevals._errors import InputError
from refevals.data.case import Case, Pair
from refevals.data.table import Table
from refevals.metrics.error_rates import CharacterErrorRate, ErrorRate, WordErrorRate
from refevals.report.views.exports import Sectioned, sections_of
from refevals.report.views.view import Grid, Section
from refevals.scoring.column import Column
from refevals.scoring.explain import quote
from refevals.scoring.formulas import Rate

Confusions = Counter[tuple[str, str]]

_METRICS = {metric.name: metric for metric in (WordErrorRate, CharacterErrorRate)}
_SHOWN = 10
# Showing a report aligns about this many of the references' units, so that it stays quick.
_MOST_UNITS_SHOWN = 200_000
_LONGEST_ROW_SHOWN = 20_000


def has_edit_counts(column: Column) -> bool:
    """False for other metrics, and for error rates that the first release stored."""
    return isinstance(column.spec.formula, Rate) and bool(column.spec.formula.parts)


def without_edit_counts(column: Column) -> Column:
    """The column as the first release stored it, so that corpus rates compare with that one's."""
    if not has_edit_counts(column):
        return column
    spec = replace(column.spec, formula=Rate())
    return replace(column, spec=spec, statistics=column.statistics[:, : spec.formula.width])


def edit_sections(name: str, table: Table, column: Column) -> list[Section]:
    """The tables that a report shows for an error rate. Other metrics have none."""
    is_shown = has_edit_counts(column) and column.scored.any()
    return sections_of(Edits(name, table, column)) if is_shown else []


class Edits(Sectioned):
    """What an error rate counted, over all of a report's rows."""

    substitutions: int
    deletions: int
    insertions: int

    def __init__(self, name: str, table: Table, column: Column) -> None:
        self._name, self._table, self._column = name, table, column
        totals = [int(total) for total in column.statistics.sum(axis=0)]
        _, self._length, self.substitutions, self.deletions, self.insertions = totals

    @cached_property
    def confusions(self) -> Confusions:
        """How often the output had one unit for another, by (the reference's, the output's).

        A deleted unit is paired with "", and so is an inserted one.
        """
        if self._metric is None:
            raise InputError(
                f"The confusions of {self._name!r} cannot be found, because its tokenizer or "
                "wrapper cannot be made again from the report. Use a built-in tokenizer."
            )
        return self._count(self._metric, self._rows_with_edits())[0]

    @cached_property
    def _metric(self) -> ErrorRate | None:
        recipe = self._column.spec.recipe
        if recipe and recipe["metric"] in _METRICS:
            with suppress(InputError, TypeError):  # A missing extra, or a later release's option.
                return _METRICS[recipe["metric"]](**recipe["options"])
        return None

    def _rows_with_edits(self) -> list[int]:
        rows: list[int] = self._column.statistics[:, 0].nonzero()[0].tolist()
        return rows

    def _count(self, metric: ErrorRate, rows: list[int]) -> tuple[Confusions, int]:
        """The confusions, and the number of rows that they come from."""
        confusions: Confusions = Counter()
        counted = 0
        for row in rows:
            output = self._column.answers.get(row, self._table.outputs[row])
            references = self._table.references[row]
            references = references if isinstance(references, list) else [references or ""]
            pair = Pair(output or "", references, Case(output, references))
            pair.state = self._column.states.get(row)
            mistakes = list(metric.mistakes(pair)) if pair.answered else []
            # They differ if this member read another reference than the one that the report kept.
            if len(mistakes) == self._column.statistics[row, 0]:
                confusions.update(mistakes)
                counted += 1
        return confusions, counted

    def _sections(self) -> list[Section]:
        counts = self.substitutions, self.deletions, self.insertions
        cells = [
            [kind, f"{count:,}", f"{count / max(self._length, 1):.1%}"]
            for kind, count in zip(self._column.spec.formula.parts, counts, strict=True)
        ]
        totals = Section(f"{self._name}: edits", Grid(["kind", "count", "of reference"], cells))
        return [totals, *self._commonest()]

    def _commonest(self) -> list[Section]:
        if self._metric is None:
            return []
        rows, lengths = self._rows_with_edits(), self._column.statistics[:, 1]
        sample = [row for row in rows if lengths[row] <= _LONGEST_ROW_SHOWN]
        step = math.ceil(lengths[sample].sum() / _MOST_UNITS_SHOWN) or 1
        confusions, counted = self._count(self._metric, sample[::step])
        cells = [
            [*(quote(unit) if unit else "(nothing)" for unit in units), f"{count:,}"]
            for units, count in confusions.most_common(_SHOWN)
        ]
        note = f"Counted in {counted:,} of the {len(rows):,} rows that have edits."
        grid = Grid(["reference", "output", "times"], cells, range(2))
        notes = [note] if counted < len(rows) else []
        return [Section(f"{self._name}: commonest confusions", grid, notes)] if cells else []
