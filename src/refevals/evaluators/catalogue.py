"""Making a built-in metric's public functions, and finding a built-in metric by its name."""

from collections.abc import Callable
from functools import partial
from typing import Any, ParamSpec

from refevals._errors import InputError
from refevals.evaluators.builtin import public_functions
from refevals.evaluators.factory import async_evaluator_factory, evaluator_factory
from refevals.evaluators.row import AsyncEvaluator, Evaluator, named
from refevals.scoring.metric import Metric

_Options = ParamSpec("_Options")
Factory = Callable[..., Evaluator]

_NEVER_FOLLOWED = "base_url", "api_key", "cache", "database"

_by_key: dict[str, Factory] = {}
_by_name: dict[str, Factory] = {}


def four_names(
    metric: Callable[_Options, Metric],
) -> tuple[
    Evaluator, AsyncEvaluator, Callable[_Options, Evaluator], Callable[_Options, AsyncEvaluator]
]:
    """X, X_async, create_X_evaluator and create_async_X_evaluator."""
    return *evaluators(metric), *factories(metric)


def factories(
    metric: Callable[_Options, Metric],
) -> tuple[Callable[_Options, Evaluator], Callable[_Options, AsyncEvaluator]]:
    _by_name[metric.name] = create = evaluator_factory(metric)  # type: ignore[attr-defined]
    return create, async_evaluator_factory(metric)


def evaluators(metric: Callable[..., Metric], **variant: Any) -> tuple[Evaluator, AsyncEvaluator]:
    create, create_async = factories(metric)
    evaluator: Any = create(**variant)
    _by_key[evaluator.__name__] = partial(create, **variant)
    # help() and pickle know a function by the name under which it is exported.
    name = f"{evaluator.__name__}_async"
    return evaluator, named(create_async(**variant), name, evaluator.__doc__)


def factories_by_key() -> dict[str, Factory]:
    """For each built-in evaluator, such as "rouge_1", what makes it with other options."""
    list(public_functions())  # Importing them fills the catalogue.
    return _by_key


def from_recipe(name: str, recipe: dict[str, Any] | None, cure: str) -> Evaluator:
    """Make the evaluator that a saved file describes. A file may not name an address or a path."""
    known = factories_by_key() | _by_name
    if not recipe or any(recipe["options"].get(name) is not None for name in _NEVER_FOLLOWED):
        raise InputError(f"{name!r} cannot be made again from a saved file. {cure}")
    if recipe["metric"] not in known:
        raise InputError(f"This refevals has no metric {recipe['metric']!r:.80}. Upgrade refevals.")
    return known[recipe["metric"]](**recipe["options"])
