"""How the views of reports, comparisons, rankings and slices speak of metrics and changes."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from refevals.report.views.view import Grid, Point, Tone, number, shorten_apart, span
from refevals.scoring.average import WEIGHTED_AVERAGE, direction
from refevals.scoring.column import Columns

_NO_WIDTH = (
    "An interval of no width is not certainty: the examples were alike, or there was only one, "
    "so they cannot show how others would vary."
)
CHANGE_HEADERS = ["delta", "95% interval", "p", "win/tie/loss", "verdict"]
_LONGEST_VALUE = 60
_TONES: dict[str, Tone] = {"better": "good", "worse": "bad"}


def label(columns: Columns, name: str) -> str:
    return name if direction(columns, name) > 0 else f"{name} ↓"


def legend(columns: Columns, names: Iterable[str] | None = None) -> list[str]:
    """For a table of these metrics, or of all."""
    has_arrow = any(direction(columns, name) < 0 for name in names or columns)
    return ["↓ Lower is better."] if has_arrow else []


def has_no_width(interval: tuple[float, float]) -> bool:
    return math.isclose(*interval, abs_tol=1e-12)


def width_notes(grid: Grid) -> list[str]:
    """A bootstrap draws only what it has seen, so on rows that are alike it claims certainty."""
    points = grid.plot.points if grid.plot else ()
    intervals = (each.interval for each in points if each and each.interval)
    return [_NO_WIDTH] if any(map(has_no_width, intervals)) else []


def without_repeat(names: Iterable[str]) -> list[str]:
    """The weighted average of one metric says nothing new."""
    listed = list(names)
    metrics = [name for name in listed if name != WEIGHTED_AVERAGE]
    return metrics if len(metrics) == 1 else listed


def signatures(columns: Columns) -> dict[str, str]:
    return {name: column.spec.signature for name, column in columns.items()}


def slice_names(values: Iterable[Any]) -> list[str]:
    """A text is quoted where it would look like another value, as "(none)" does beside None."""
    listed = list(values)
    names = ["(none)" if value is None else str(value) for value in listed]
    alike = Counter(names)
    quoted = [
        f'"{name}"' if isinstance(value, str) and (alike[name] > 1 or not name.strip()) else name
        for value, name in zip(listed, names, strict=True)
    ]
    return shorten_apart(quoted, _LONGEST_VALUE)


def tone_of(gain: float) -> Tone:
    return "good" if gain > 0 else "bad" if gain < 0 else ""


def change_point(change: Mapping[str, Any]) -> Point | None:
    """Of a comparison's record for one metric. A slice with only errors has none."""
    if change["delta"] is None:
        return None
    return Point(
        change["delta"], (change["low"], change["high"]), _TONES.get(change["verdict"], "")
    )


def change_cells(change: Mapping[str, Any]) -> list[str]:
    """The two scores, and then a cell for each of `CHANGE_HEADERS`."""
    point, p_value = change_point(change), change["p_value"]
    return [
        number(change["baseline"]),
        number(change["candidate"]),
        number(change["delta"], signed=True),
        span(point.interval if point else None, signed=True),
        "<0.001" if point and p_value < 0.001 else number(p_value, digits=3),
        f"{change['wins']}/{change['ties']}/{change['losses']}",
        change["verdict"] if point else "only errors",
    ]
