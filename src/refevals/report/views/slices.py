"""Slices as a view."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from refevals.report.views.view import Grid, Plot, Point, Section, View, number, span
from refevals.report.views.wording import (
    CHANGE_HEADERS,
    change_cells,
    change_point,
    label,
    legend,
    slice_name,
)
from refevals.scoring.column import Columns

_UNCORRECTED = "Each slice is tested by itself, so among many a few will differ by chance alone."


def view_of(
    attribute: str, records: Sequence[Mapping[str, Any]], columns: Columns, names: Sequence[str]
) -> View:
    """One metric's slices stand together, so that their intervals are easy to compare.

    `names` are those of a comparison's two systems. A report's slices have none.
    """
    are_changes = bool(names)
    metrics = list(dict.fromkeys(record["metric"] for record in records))
    cells, points = [], []
    for record in sorted(records, key=lambda record: metrics.index(record["metric"])):
        figures, point = (_change if are_changes else _score)(record, columns)
        cells.append([label(columns, record["metric"]), slice_name(record["slice"]), *figures])
        points.append(point)
    if are_changes:
        headers, plot = [*names, *CHANGE_HEADERS], Plot(points, signed=True)
    else:
        headers, plot = ["rows", "score", "95% interval", "crashes", "errors"], Plot(points)
    grid = Grid(
        ["metric", attribute, *headers],
        cells,
        texts=range(2),
        spare=range(7, 9) if are_changes else range(5, 7),
        plot=plot,
    )
    title = f"{'Changes' if are_changes else 'Scores'} by {attribute}"
    notes = [*legend(columns), _UNCORRECTED] if are_changes else legend(columns)
    return View(title=title, sections=[Section("", grid, notes)])


def opened_at(
    whole: View, attribute: str, records: Sequence[Mapping[str, Any]], slices: View
) -> View:
    """The page of the whole report or comparison, with these slices at its top."""
    return replace(whole, title=slices.title, sections=[*slices.sections, *whole.sections])


def _score(record: Mapping[str, Any], columns: Columns) -> tuple[list[str], Point | None]:
    interval = None if record["score"] is None else (record["low"], record["high"])
    counts = [f"{record[key]:,}" for key in ("crashes", "errors")]
    cells = [f"{record['rows']:,}", number(record["score"]), span(interval), *counts]
    return cells, Point(record["score"], interval) if interval else None


def _change(record: Mapping[str, Any], columns: Columns) -> tuple[list[str], Point | None]:
    point = change_point(record, columns)
    return change_cells(record, point), point
