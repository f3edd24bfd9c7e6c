"""How the views of reports, comparisons, rankings and slices speak of metrics and changes."""

from collections.abc import Mapping
from typing import Any

from refevals.report.statistics.significance import SIGNIFICANCE
from refevals.report.views.view import Point, Tone, number, shorten, span
from refevals.scoring.average import direction
from refevals.scoring.column import Columns

CHANGE_HEADERS = ["delta", "95% interval", "p", "win/tie/loss", "verdict"]
_LONGEST_VALUE = 60
_VERDICTS: dict[Tone, str] = {"good": "better", "bad": "worse", "": "unclear"}


def label(columns: Columns, name: str) -> str:
    return name if direction(columns, name) > 0 else f"{name} ↓"


def legend(columns: Columns) -> list[str]:
    has_arrow = any(column.spec.lower_is_better for column in columns.values())
    return ["↓ Lower is better."] if has_arrow else []


def signatures(columns: Columns) -> dict[str, str]:
    return {name: column.spec.signature for name, column in columns.items()}


def slice_name(value: Any) -> str:
    return "(none)" if value is None else shorten(str(value), _LONGEST_VALUE)


def tone_of(gain: float) -> Tone:
    return "good" if gain > 0 else "bad" if gain < 0 else ""


def change_point(change: Mapping[str, Any], columns: Columns) -> Point:
    """Of a comparison's record for one metric. Only a significant change has a tone."""
    gain = change["delta"] * direction(columns, change["metric"])
    tone = tone_of(gain) if change["p_value"] < SIGNIFICANCE else ""
    return Point(change["delta"], (change["low"], change["high"]), tone)


def change_cells(change: Mapping[str, Any], point: Point) -> list[str]:
    """The two scores, and then a cell for each of `CHANGE_HEADERS`."""
    is_same = not (change["wins"] or change["losses"] or change["delta"])
    return [
        number(change["baseline"]),
        number(change["candidate"]),
        number(change["delta"], signed=True),
        span(point.interval, signed=True),
        "<0.001" if change["p_value"] < 0.001 else number(change["p_value"], digits=3),
        f"{change['wins']}/{change['ties']}/{change['losses']}",
        "same" if is_same else _VERDICTS[point.tone],
    ]
