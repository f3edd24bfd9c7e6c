"""From --metrics and --option to a suite."""

import inspect
import math
from collections.abc import Callable
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from refevals._errors import InputError, require
from refevals.cli.option_values import imported, parse_value
from refevals.evaluators.catalogue import factories_by_key, from_recipe
from refevals.report.report import Report, contents
from refevals.suite.suite import MetricSuite

METRICS = factories_by_key()
DEFAULT_METRICS = "exact_match,contains_match,rouge_l"
LABELLING_METRIC = "answer_match"
"""It says how sure it is, so it picks the most telling rows to label."""


def add_named(
    suite: MetricSuite, metrics: str, settings: list[str], shared: dict[str, Any]
) -> None:
    """`shared` holds options for every metric that does not set them itself."""
    weights = _weights(metrics)
    options: dict[str, dict[str, Any]] = {name: {} for name in weights}
    for setting in settings:
        _set_option(options, setting)
    defaults = {option: value for option, value in shared.items() if value is not None}
    for name, weight in weights.items():
        evaluator = _evaluator(name, defaults | options[name])
        suite.register(name, evaluator, 1 if weight is None else weight)


def add_those_of(suite: MetricSuite, report: Report) -> None:
    cure = "Give the --metrics and --option that made the report, or compare two saved reports."
    for name, column in contents(report)[1].items():
        suite.register(name, from_recipe(name, column.spec.recipe, cure), column.weight)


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


def _set_option(options: dict[str, dict[str, Any]], setting: str) -> None:
    target, equals, text = setting.partition("=")
    name, dot, option = target.strip().partition(".")
    require(equals and dot, "Write --option as METRIC.NAME=VALUE, as in bleu.tokenizer=zh.")
    require(name in options, f"--option names {name!r}, which is not in --metrics.")
    option, dot, path = option.partition(".")
    if dot:  # As in field_f1.fields.summary=rouge_l, which gives a path its own evaluator.
        evaluator = imported(text) if ":" in text else _evaluator(text, {})
        known = options[name].setdefault(option, {})
        require(isinstance(known, dict), f"--option gives {name}.{option} in two ways.")
        known[path] = evaluator
        return
    parameter = inspect.signature(_factory(name)).parameters.get(option)
    value = parse_value(text, parameter.annotation if parameter else Any)
    require(options[name].setdefault(option, value) == value, f"--option gives {target} twice.")


def _factory(name: str) -> Callable[..., Any]:
    guess = "".join(f" Did you mean {each!r}?" for each in get_close_matches(name, METRICS, 1))
    require(
        name in METRICS, f"There is no metric {name!r}.{guess} Choose from: {', '.join(METRICS)}."
    )
    return METRICS[name]


def _evaluator(name: str, options: dict[str, Any]) -> Callable[..., Any]:
    try:
        evaluator: Callable[..., Any] = _factory(name)(**options)
    except TypeError as error:
        raise InputError(str(error)) from None
    return evaluator
