"""From --metrics and --option to a suite."""

import json
import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from refevals._errors import InputError, require
from refevals.evaluators.catalogue import factories_by_key, from_recipe
from refevals.report.report import Report, contents
from refevals.suite.suite import MetricSuite

METRICS = factories_by_key()
DEFAULT_METRICS = "exact_match,contains_match,rouge_l"


def build_suite(metrics: str, settings: list[str]) -> MetricSuite:
    weights = _weights(metrics)
    options: dict[str, dict[str, Any]] = {name: {} for name in weights}
    for setting in settings:
        target, equals, value = setting.partition("=")
        name, dot, option = target.strip().partition(".")
        require(equals and dot, "Write --option as METRIC.NAME=VALUE, as in bleu.tokenizer=zh.")
        require(name in options, f"--option names {name!r}, which is not in --metrics.")
        options[name][option] = _parse_value(value)
    suite = MetricSuite()
    for name, weight in weights.items():
        suite.register(name, _evaluator(name, options[name]), 1 if weight is None else weight)
    return suite


def suite_of(report: Report) -> MetricSuite:
    suite = MetricSuite()
    for name, column in contents(report)[1].items():
        evaluator = from_recipe(name, column.spec.recipe, "Give --metrics, or two saved reports.")
        suite.register(name, evaluator, column.weight)
    return suite


def narrowed(report: Report, metrics: str) -> Report:
    """A saved report with only these metrics, and with their weights where those are given."""
    (table, columns), asked = contents(report), _weights(metrics)
    for name in asked:
        require(name in columns, f"The report has no {name!r}, only {list(columns)}.")
    weights = {name: columns[name].weight if w is None else w for name, w in asked.items()}
    require(any(weights.values()), "All weights are 0. Give a metric a weight above 0.")
    return Report(table, {name: replace(columns[name], weight=weights[name]) for name in asked})


def parse_number(text: str, what: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    require(math.isfinite(value), f"{what} must be a number, not {text!r}.")
    return value


def _weights(metrics: str) -> dict[str, float | None]:
    weights: dict[str, float | None] = {}
    for item in filter(str.strip, metrics.split(",")):
        name, colon, text = map(str.strip, item.partition(":"))
        require(name not in weights, f"--metrics names {name!r} twice.")
        weights[name] = weight = parse_number(text, f"The weight of {name!r}") if colon else None
        require((weight or 0) >= 0, f"The weight of {name!r} must not be negative.")
    return weights


def _evaluator(name: str, options: dict[str, Any]) -> Callable[..., Any]:
    require(name in METRICS, f"There is no metric {name!r}. Choose from: {', '.join(METRICS)}.")
    try:
        evaluator: Callable[..., Any] = METRICS[name](**options)
    except TypeError as error:
        raise InputError(str(error)) from None
    return evaluator


def _parse_value(text: str) -> Any:
    try:
        return json.loads(text.lower() if text in ("True", "False") else text)
    except ValueError:
        return text
