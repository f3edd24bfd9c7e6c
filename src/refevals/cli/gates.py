"""Conditions that make a command fail a CI job. Each function gives the failures in words."""

from collections.abc import Callable, Collection, Iterator

from refevals._errors import require, warn
from refevals.cli.suites import parse_number
from refevals.report.compare import Comparison, pairing_of
from refevals.report.report import Report, contents
from refevals.report.statistics.error_bounds import Drop, drop_bounds, score_bounds
from refevals.report.statistics.significance import SIGNIFICANCE, TIE
from refevals.scoring import average
from refevals.scoring.average import WEIGHTED_AVERAGE
from refevals.scoring.column import Columns

Limits = list[tuple[str, float]]


def parse_limits(texts: list[str], flag: str, metrics: Collection[str]) -> Limits:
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


def beyond(report: Report, limits: Limits, direction: int) -> Iterator[str]:
    """Scores under their limits if `direction` is 1, and over them if it is -1."""
    side, other = ("under", "over")[::direction]
    columns = contents(report)[1]
    scores = report.corpus_scores | {WEIGHTED_AVERAGE: report.weighted_average}
    for name, limit in limits:
        require(
            average.direction(columns, name) == direction,
            f"--fail-{side} would reject good scores of {name}. Use --fail-{other}.",
        )
        gate = f"--fail-{side} {name}={limit:g}"
        _check_range(gate, limit, *_range(columns, name))
        if (score := scores[name]) is None:
            yield f"{name} has no scores, so {gate} fails. See the rows' errors."
            continue
        bounds = score_bounds(columns, name)
        if len({(limit - each) * direction > TIE for each in (score, *bounds)}) > 1:
            warn(
                f"Rows with errors could change the verdict of {gate}. With scores for them, "
                f"{name} could be from {min(bounds):.4g} to {max(bounds):.4g}."
            )
        if (limit - score) * direction > TIE:
            yield f"{name} is {score:.6g}, {side} the limit of {limit:g}."


def drops(comparison: Comparison, limits: Limits, significant: bool) -> Iterator[str]:
    """Drops that are over their limits, or significant."""
    pairing = pairing_of(comparison)
    shared, columns = pairing.shared, pairing.sides[1].columns
    for name, limit in limits:
        require(
            name in shared or name != WEIGHTED_AVERAGE,
            "The reports' weights differ, so --max-drop needs a metric's name.",
        )
        require(limit >= 0, "--max-drop takes the size of a drop, which is not negative.")
        gate, (low, high) = f"--max-drop {name}={limit:g}", _range(columns, name)
        _check_range(gate, limit, 0, high - low)
        failure = f"more than the {limit:g} allowed"
        yield from _judge(comparison, name, gate, _exceeds(limit), failure)
    for name in shared if significant else ():
        yield from _judge(comparison, name, "--fail-on-regression", _is_significant, None)


def _exceeds(limit: float) -> Callable[[Drop], bool]:
    return lambda drop: drop.size > limit + TIE


def _is_significant(drop: Drop) -> bool:
    return drop.size > 0 and drop.p_value < SIGNIFICANCE


def _judge(
    comparison: Comparison, name: str, gate: str, fails: Callable[[Drop], bool], why: str | None
) -> Iterator[str]:
    if name not in comparison:
        yield f"{name} has no scores that both reports share, so {gate} fails."
        return
    pairing, difference = pairing_of(comparison), comparison[name]
    size = -difference.delta * average.direction(pairing.sides[0].columns, name)
    drop = Drop(size, difference.p_value)
    if len(set(map(fails, [drop, *drop_bounds(pairing, name, drop)]))) > 1:
        baseline, candidate = comparison.names
        warn(
            f"Rows with errors could change the verdict of {gate}. {name} has errors on "
            f"{difference.baseline_errors:,} rows of {baseline} and on "
            f"{difference.candidate_errors:,} of {candidate}."
        )
    if fails(drop):
        reason = f", {why}" if why else f" (p = {drop.p_value:.2g})"
        yield f"{name} got worse by {drop.size:.6g}{reason}."


def _range(columns: Columns, name: str) -> tuple[float, float]:
    """The scores that a metric usually gives. A judge may turn out to have a scale of its own."""
    if name not in columns:
        return 0.0, 1.0
    column = columns[name]
    low, high = sorted([float(column.spec.worst), float(column.spec.best)])
    if column.spec.lower_is_better:
        return low, high
    scores = column.scores[column.scored]
    return float(scores.min(initial=low)), float(scores.max(initial=high))


def _check_range(gate: str, limit: float, low: float, high: float) -> None:
    if not low <= limit <= high:
        cure = f" For {limit:g}%, write {limit / 100:g}." if high == 1 < limit <= 100 else ""
        warn(f"The limit in {gate} is outside the usual range of {low:g} to {high:g}.{cure}")
