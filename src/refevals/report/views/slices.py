"""Slices as a view."""

from collections.abc import Mapping, Sequence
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


def view_of(attribute: str, records: Sequence[Mapping[str, Any]], columns: Columns) -> View:
    """One metric's slices stand together, so that their intervals are easy to compare."""
    are_changes = any("delta" in record for record in records)
    metrics = list(dict.fromkeys(record["metric"] for record in records))
    cells, points = [], []
    for record in sorted(records, key=lambda record: metrics.index(record["metric"])):
        figures, point = (_change if are_changes else _score)(record, columns)
        cells.append([label(columns, record["metric"]), slice_name(record["slice"]), *figures])
        points.append(point)
    if are_changes:
        headers, plot = ["baseline", "candidate", *CHANGE_HEADERS], Plot(points, signed=True)
    else:
        headers, plot = ["rows", "score", "95% interval", "crashes", "errors"], Plot(points)
    grid = Grid(["metric", attribute, *headers], cells, texts=range(2), plot=plot)
    title = f"{'Changes' if are_changes else 'Scores'} by {attribute}"
    return View(title=title, sections=[Section("", grid, legend(columns))])


def _score(record: Mapping[str, Any], columns: Columns) -> tuple[list[str], Point | None]:
    interval = None if record["score"] is None else (record["low"], record["high"])
    counts = [f"{record[key]:,}" for key in ("crashes", "errors")]
    cells = [f"{record['rows']:,}", number(record["score"]), span(interval), *counts]
    return cells, Point(record["score"], interval) if interval else None


def _change(record: Mapping[str, Any], columns: Columns) -> tuple[list[str], Point | None]:
    point = change_point(record, columns)
    return change_cells(record, point), point
