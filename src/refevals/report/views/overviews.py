"""A table for each attribute, which a report or a comparison shows without being asked."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from refevals.report.slices import rows_by_value
from refevals.report.views.view import Grid, Section, Selection, number
from refevals.report.views.wording import label, legend, slice_names
from refevals.report.views.yardstick import Yardstick
from refevals.scoring.formulas import Floats

_MOST_SHORT_TABLES = 3
_MOST_VALUES = 12
_MOST_LINES = 200
_FEWEST_LINES = 50
_LINES_IN_ALL = 3_000  # So that a page with very many attributes still opens at once.
_SAMPLE = 1_000


@dataclass(kw_only=True)
class Overviews:
    yardstick: Yardstick
    attributes: Mapping[str, list[Any]]
    metrics: Sequence[str]
    rows_by: Callable[[str], Mapping[Any, Collection[int]]]
    """From an attribute to the listing's rows for each of its values."""
    figures: Callable[[str, Sequence[Any]], Sequence[Mapping[str, float | None]]]
    """From an attribute and some of its values to each one's score or change, by metric."""
    merits: Floats
    """Each row's, higher for a better one. They choose among slices that are too many to show."""

    def short(self) -> list[Section]:
        """For every view: the first attributes that sort the rows into a few groups."""
        return [self._section(name) for name in self._with_few_values]

    def further(self) -> list[Section]:
        """For a page: all the others."""
        others = (name for name in self.attributes if name not in self._with_few_values)
        return [self._section(name)._replace(is_folded=True) for name in others]

    @cached_property
    def _with_few_values(self) -> list[str]:
        return list(islice(filter(self._has_few_values, self.attributes), _MOST_SHORT_TABLES))

    def _has_few_values(self, name: str) -> bool:
        values = self.attributes[name]
        # A glance at the first rows rules out ids and free text quickly.
        if len(rows_by_value({name: values[:_SAMPLE]}, name)) > _MOST_VALUES:
            return False
        return 1 < len(self.rows_by(name)) <= min(_MOST_VALUES, len(values) - 1)

    def _section(self, attribute: str) -> Section:
        yardstick, groups = self.yardstick, self.rows_by(attribute)
        values = dict(zip(slice_names(groups), groups, strict=True))
        notes = legend(yardstick.columns, self.metrics)
        most = min(max(_LINES_IN_ALL // len(self.attributes), _FEWEST_LINES), _MOST_LINES)
        if len(values) > most:
            notes.append(
                f"These are the worst {most} of {len(values):,} values. "
                f"The page of by({attribute!r}) has them all."
            )
            roughly = sorted(values, key=lambda name: self._mean_merit(groups[values[name]]))
            values = {name: values[name] for name in roughly[:most]}
        by_slice = dict(zip(values, self.figures(attribute, [*values.values()]), strict=True))
        figures = {m: {name: each.get(m) for name, each in by_slice.items()} for m in self.metrics}
        names = yardstick.worst_first(figures)
        shades = [yardstick.shades(metric, figures[metric]) for metric in self.metrics]
        grid = Grid(
            [
                *(attribute, "examples" if yardstick.are_changes else "rows"),
                *(label(yardstick.columns, metric) for metric in self.metrics),
            ],
            [
                [
                    *(name, f"{len(groups[values[name]]):,}"),
                    *(number(f[name], signed=yardstick.are_changes) for f in figures.values()),
                ]
                for name in names
            ],
            spare=range(2, len(self.metrics) + 1),
            shades={
                (line, column): each[name]
                for line, name in enumerate(names)
                for column, each in enumerate(shades, 2)
                if name in each
            },
            line_rows=[Selection(f"{attribute}: {name}", groups[values[name]]) for name in names],
        )
        finding = yardstick.finding(attribute, figures)
        return Section(yardstick.title(attribute), grid, notes, finding=finding)

    def _mean_merit(self, rows: Collection[int]) -> float:
        merits = [merit for row in rows if (merit := self._merits[row]) is not None]
        return sum(merits) / len(merits) if merits else np.inf

    @cached_property
    def _merits(self) -> list[float | None]:
        return [None if np.isnan(merit) else merit for merit in self.merits.tolist()]
