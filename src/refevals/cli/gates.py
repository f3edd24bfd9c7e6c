"""Conditions that make a command fail a CI job. Each function gives the failures in words."""

from collections.abc import Collection, Iterator

from refevals._errors import require
from refevals.cli.suites import parse_number
from refevals.report.compare import Comparison
from refevals.report.report import Report, contents
from refevals.scoring import average
from refevals.scoring.average import WEIGHTED_AVERAGE
from refevals.scoring.column import Columns

_SIGNIFICANCE = 0.05
_ROUNDING = 1e-12  # A mean of exactly 0.3 may come out a little under it.


def parse_limits(texts: list[str], flag: str, metrics: Collection[str]) -> list[tuple[str, float]]:
    """A bare number applies to the weighted average."""
    limits = []
    for item in ",".join(texts).split(",") if texts else []:
        name, _, value = item.rpartition("=")
        name = name.strip() or WEIGHTED_AVERAGE
        require(
            name in (*metrics, WEIGHTED_AVERAGE),
            f"{flag} names {name!r}, which is not among the metrics: {', '.join(metrics)}.",
        )
        limits.append((name, parse_number(value, f"The limit in {flag} {name}=LIMIT")))
    return limits


def beyond(report: Report, limits: list[tuple[str, float]], direction: int) -> Iterator[str]:
    """Scores under their limits if `direction` is 1, and over them if it is -1."""
    side, other = ("under", "over")[::direction]
    scores = report.corpus_scores | {WEIGHTED_AVERAGE: report.weighted_average}
    for name, limit in limits:
        require(
            average.direction(contents(report)[1], name) == direction,
            f"--fail-{side} would reject good scores of {name}. Use --fail-{other}.",
        )
        if (score := scores[name]) is not None and (limit - score) * direction > _ROUNDING:
            yield f"{name} is {score:.6g}, {side} the limit of {limit:g}."


def drops(
    comparison: Comparison, columns: Columns, limits: list[tuple[str, float]], significant: bool
) -> Iterator[str]:
    lost = {name: -d.delta * average.direction(columns, name) for name, d in comparison.items()}
    for name, limit in limits:
        require(name in lost, "The reports' weights differ, so --max-drop needs a metric's name.")
        require(limit >= 0, "--max-drop takes the size of a drop, which is not negative.")
        if lost[name] > limit + _ROUNDING:
            yield f"{name} got worse by {lost[name]:.6g}, more than the {limit:g} allowed."
    for name, difference in comparison.items():
        if significant and lost[name] > 0 and difference.p_value < _SIGNIFICANCE:
            yield f"{name} got worse by {lost[name]:.6g} (p = {difference.p_value:.2g})."
