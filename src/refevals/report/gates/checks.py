"""What all gates share: their limits, their outcomes and the wording of a failure."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from numbers import Real
from typing import Any, NamedTuple

from refevals._errors import InputError, require, warn
from refevals.report.row import Row
from refevals.report.views.view import printable, shorten
from refevals.scoring.average import WEIGHTED_AVERAGE
from refevals.scoring.column import Columns

Limits = Sequence[tuple[str, float]]
"""Names of metrics or of their fields, each with its limit."""

SHOWN_ROWS = 5
_LONGEST_TEXT = 160


class Words(NamedTuple):
    """What messages call the gates and their options. The command line has its own."""

    at_least: str = "at_least"
    at_most: str = "at_most"
    max_drop: str = "max_drop"
    no_regression: str = "no_regression"
    allow_missing: str = "allow_missing=True"


class Failure(NamedTuple):
    sentence: str
    rows: tuple[str, ...] = ()
    """Lines that show the worst rows."""

    def __str__(self) -> str:
        return "\n".join(map(printable, [self.sentence, *self.rows]))


class Check(NamedTuple):
    """One gate's outcome. It passed if there are no failures."""

    name: str
    failures: list[Failure]


def failures_of(checks: Iterable[Check]) -> list[Failure]:
    """Each only once, though missing examples fail every gate."""
    return list(dict.fromkeys(failure for check in checks for failure in check.failures))


def failed_assertion(failures: Iterable[Failure]) -> AssertionError:
    return AssertionError("\n\n".join(map(str, failures)))


def as_limits(given: Any, option: str) -> Limits:
    """A bare number applies to the weighted average."""
    if given is None:
        return []
    limits = list(given.items()) if isinstance(given, Mapping) else [(WEIGHTED_AVERAGE, given)]
    for name, limit in limits:
        is_number = isinstance(limit, Real) and not isinstance(limit, bool) and math.isfinite(limit)
        require(
            isinstance(name, str) and is_number,
            f'{option} takes names and numbers, as in {option}={{"rouge_l": 0.1}}, '
            f"not {given!r:.80}.",
        )
    return [(name, float(limit)) for name, limit in limits]


def metric_and_field(name: str, metrics: Collection[str], option: str) -> tuple[str, str | None]:
    """As "field_f1.total" names a metric and the path of one of its fields."""
    if name in (*metrics, WEIGHTED_AVERAGE):
        return name, None
    if owners := [metric for metric in metrics if name.startswith(f"{metric}.")]:
        metric = max(owners, key=len)
        return metric, name.removeprefix(f"{metric}.")
    raise InputError(
        f"{option} names {name!r}, which is not among the metrics: {', '.join(metrics)}."
    )


def usual_range(columns: Columns, name: str) -> tuple[float, float]:
    """The scores that a metric gives. A judge may turn out to have a scale of its own."""
    if name not in columns:
        return 0.0, 1.0
    column = columns[name]
    low, high = sorted([float(column.spec.worst), float(column.spec.best)])
    if column.spec.recipe:  # One long output has an error rate of 15, and 15 still means 15%.
        return low, high
    scores = column.scores[column.scored]
    return float(scores.min(initial=low)), float(scores.max(initial=high))


def warn_if_outside(gate: str, limit: float, low: float, high: float) -> None:
    if not low <= limit <= high:
        cure = f" For {limit:g}%, write {limit / 100:g}." if high == 1 < limit <= 100 else ""
        warn(f"The limit in {gate} is outside the usual range of {low:g} to {high:g}.{cure}")


def figure_against(value: float, limit: float) -> str:
    """With enough digits to tell it from the limit."""
    return next(
        (text for digits in (6, 9) if (text := f"{value:.{digits}g}") != f"{limit:g}"), repr(value)
    )


def row_lines(row: Row, heading: str, metric: str, before: Row | None = None) -> list[str]:
    """A row as a failure shows it, with what the metric said of it."""
    place = f"row {row.index}" if row.example_id is None else f"id {row.example_id!r:.80}"
    texts = {
        "question": row.question,
        "reference": row.reference,
        "before": before and before.prediction,
        "output": row.prediction,
    }
    lines = [f"  {place}: {heading}"]
    lines += (
        f"    {what}: {shorten(repr(text), _LONGEST_TEXT)}"
        for what, text in texts.items()
        if text is not None
    )
    if comment := row.comments.get(metric):
        lines.append(f"    comment: {shorten(comment, 2 * _LONGEST_TEXT)}")
    return lines


def error_failure(subject: str, rows: Sequence[Row], failed: int, total: int) -> Failure:
    """`rows` are the first of those with errors."""
    lines = []
    for row in rows:
        metric, error = next(iter(row.errors.items()))
        lines += row_lines(row, f"{metric}: {shorten(error, 2 * _LONGEST_TEXT)}", "")
    sentence = f"{subject} has errors on {failed:,} of {total:,} rows, which its scores leave out."
    return Failure(sentence, tuple(lines))


def unless_allowed(errors: Iterable[Failure], allow_errors: bool) -> list[Failure]:
    return [] if allow_errors else [allowing(each, "allow_errors=True") for each in errors]


def allowing(failure: Failure, option: str) -> Failure:
    return failure._replace(sentence=f"{failure.sentence} To allow that, pass {option}.")
