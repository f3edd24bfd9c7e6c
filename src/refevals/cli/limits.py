"""From a gate's flags to its limits."""

from collections.abc import Collection

from refevals.cli.suites import parse_number
from refevals.report.gates.checks import Limits, Words, metric_and_field
from refevals.scoring.average import WEIGHTED_AVERAGE

FLAGS = Words(
    at_least="--fail-under",
    at_most="--fail-over",
    max_drop="--max-drop",
    no_regression="--fail-on-regression",
    allow_missing="--allow-missing",
)


def parse_limits(texts: list[str], flag: str, metrics: Collection[str]) -> Limits:
    """A bare number applies to the weighted average."""
    limits = []
    for item in ",".join(texts).split(",") if texts else []:
        name, _, value = item.rpartition("=")
        name = name.strip() or WEIGHTED_AVERAGE
        metric_and_field(name, metrics, flag)  # A misspelt metric stops it before it scores.
        limits.append((name, parse_number(value, f"The limit in {flag} {name}=LIMIT")))
    return limits
