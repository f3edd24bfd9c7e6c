"""Slices as a view."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from refevals.report.verdict import interval_notes
from refevals.report.views.view import Grid, Plot, Point, Section, Selection, View, number, span
from refevals.report.views.wording import (
    CHANGE_HEADERS,
    change_cells,
    change_point,
    has_no_width,
    label,
    legend,
    slice_names,
    tone_of,
    width_notes,
    without_repeat,
)
from refevals.report.views.yardstick import Yardstick
from refevals.scoring.average import direction
from refevals.scoring.column import Columns

Record = Mapping[str, Any]

_UNCORRECTED = "Each slice is tested by itself, so among many a few will differ by chance alone."


def view_of(
    attribute: str, records: Sequence[Record], columns: Columns, names: Sequence[str]
) -> View:
    """One metric's slices stand together, so that their intervals are easy to compare.

    `names` are those of a comparison's two systems. A report's slices have none.
    """
    yardstick = Yardstick(columns, are_changes=bool(names))
    key, column = ("delta", 4) if names else ("score", 3)
    named = _names(records)
    metrics = without_repeat(dict.fromkeys(record["metric"] for record in records)) or [*columns]
    cells: list[list[str]] = []
    points, shades, table = [], {}, {}
    for metric in metrics:
        own = {named[each["slice"]]: each for each in records if each["metric"] == metric}
        table[metric] = figures = {name: record[key] for name, record in own.items()}
        tints, norm = yardstick.shades(metric, figures), yardstick.norm(metric)
        for name in yardstick.worst_first({metric: figures}):
            if names:
                rest, point = change_cells(own[name]), change_point(own[name])
            else:
                rest, point = _score(own[name], columns, norm)
            if name in tints:
                shades[len(cells), column] = tints[name]
            cells.append([label(columns, metric), name, *rest])
            points.append(point)
    if names:
        headers, notes = [*names, *CHANGE_HEADERS], [*legend(columns), _UNCORRECTED]
        notes += interval_notes(records)
    else:
        headers, notes = ["rows", "score", "95% interval", "crashes", "errors"], legend(columns)
    grid = Grid(
        ["metric", attribute, *headers],
        cells,
        texts=range(2),
        spare=range(7, 9) if names else range(5, 7),
        plot=Plot(points, signed=bool(names)),
        shades=shades,
        together=range(2, 4) if names else range(0),
    )
    section = Section(
        "", grid, [*notes, *width_notes(grid)], finding=yardstick.finding(attribute, table)
    )
    return View(title=yardstick.title(attribute), sections=[section])


def opened_at(whole: View, attribute: str, records: Sequence[Record], slices: View) -> View:
    """The page of the whole report or comparison, with these slices after its summary."""
    [section], named = slices.sections, _names(records)
    rows = {named.get(value): each for value, each in whole.rows_by(attribute).items()}
    line_rows = [
        Selection(f"{attribute}: {name}", rows.get(name, ())) for _, name, *_ in section.grid.cells
    ]
    section = section._replace(title=slices.title, grid=replace(section.grid, line_rows=line_rows))
    others = [each for each in whole.sections if each.title != slices.title]
    return replace(
        whole,
        title=f"{whole.title}, by {attribute}",
        sections=[*others[:1], section, *others[1:]],
        further=lambda: [each for each in whole.further() if each.title != slices.title],
    )


def _names(records: Sequence[Record]) -> dict[Any, str]:
    values = dict.fromkeys(record["slice"] for record in records)
    return dict(zip(values, slice_names(values), strict=True))


def _score(record: Record, columns: Columns, overall: float) -> tuple[list[str], Point | None]:
    """A slice has a tone if its whole interval is on one side of the overall score."""
    interval = None if record["score"] is None else (record["low"], record["high"])
    counts = [f"{record[key]:,}" for key in ("crashes", "errors")]
    cells = [f"{record['rows']:,}", number(record["score"]), span(interval), *counts]
    if interval is None:
        return cells, None
    if has_no_width(interval):
        return cells, Point(record["score"], interval)
    nearest = min(max(overall, interval[0]), interval[1])
    tone = tone_of(round(nearest - overall, 9) * direction(columns, record["metric"]))
    return cells, Point(record["score"], interval, tone)
