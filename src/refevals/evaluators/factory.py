"""Deriving a metric's two factories from its dataclass, with its fields as their parameters."""

import inspect
from collections.abc import Callable
from dataclasses import fields
from difflib import get_close_matches
from typing import Any, ParamSpec, TypeVar

from refevals.evaluators.row import (
    ASYNC_FACTORY,
    SYNC_FACTORY,
    AsyncEvaluator,
    Evaluator,
    async_evaluator,
    named,
    sync_evaluator,
)
from refevals.scoring.custom import CustomMetric, PairMetric
from refevals.scoring.member import Member
from refevals.scoring.metric_member import MetricMember
from refevals.scoring.options import Options

_Options = ParamSpec("_Options")
_Made = TypeVar("_Made")

_COMMON_OPTIONS = """
Options of every metric:
    key: The result's key, instead of the metric's name.
    output_key, reference_key: A dotted path or a function that selects the text to score.
    explain: Say in the comment why the score is what it is.
    read: "reply" leaves reasoning out, "final" scores the last marked answer, and "raw" all text.
    output_pattern: A regular expression. Its last match, or that match's first group, is scored.
"""


def evaluator_factory(metric: Callable[_Options, Options]) -> Callable[_Options, Evaluator]:
    """Make `create_X_evaluator` for a PairMetric subclass. Its fields become the parameters."""
    return _factory(metric, sync_evaluator, SYNC_FACTORY, Evaluator)


def async_evaluator_factory(
    metric: Callable[_Options, Options],
) -> Callable[_Options, AsyncEvaluator]:
    """Make `create_async_X_evaluator` for a PairMetric subclass."""
    return _factory(metric, async_evaluator, ASYNC_FACTORY, AsyncEvaluator)


def _factory(
    metric: Any, adapt: Callable[[Member, str], _Made], template: str, returns: type
) -> Callable[..., _Made]:
    if not (isinstance(metric, type) and issubclass(metric, Options) and hasattr(metric, "name")):
        raise TypeError("Pass a subclass of PairMetric that sets `name`.")
    name, doc = template.format(metric.name), inspect.getdoc(metric) or ""
    common = {option.name for option in fields(Options)}
    parameters = sorted(
        inspect.signature(metric).parameters.values(), key=lambda p: p.name in common
    )
    known = [parameter.name for parameter in parameters]

    def create(**options: Any) -> _Made:
        for option in options.keys() - set(known):
            guess = "".join(f" Did you mean {n!r}?" for n in get_close_matches(option, known, 1))
            raise TypeError(
                f"{name}() has no option {option!r}.{guess} It has: {', '.join(known)}."
            )
        made: Any = metric(**options)
        member = MetricMember(CustomMetric.around(made) if isinstance(made, PairMetric) else made)
        return adapt(member, doc.partition("\n\nOptions:")[0])

    create.__dict__["__signature__"] = inspect.Signature(parameters, return_annotation=returns)
    return named(create, name, f"{doc}\n{_COMMON_OPTIONS}")
