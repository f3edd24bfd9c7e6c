"""Evaluators of one row. LangSmith fills their parameters by name, and awaits only functions."""

import asyncio
from collections.abc import Callable, Coroutine
from types import FunctionType
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, cast
from weakref import WeakKeyDictionary

from refevals._errors import InputError, describe
from refevals.scoring.scorer import Result, Scorer

if TYPE_CHECKING:
    from openevals.types import EvaluatorResult as EvaluatorResult
else:  # Importing openevals takes over a second.
    EvaluatorResult = dict

_Function = TypeVar("_Function", bound=Callable[..., Any])
_scorers: WeakKeyDictionary[Callable[..., Any], Scorer] = WeakKeyDictionary()


class Evaluator(Protocol):
    def __call__(
        self, *, outputs: Any, reference_outputs: Any, **kwargs: Any
    ) -> EvaluatorResult: ...


class AsyncEvaluator(Protocol):
    def __call__(
        self, *, outputs: Any, reference_outputs: Any, **kwargs: Any
    ) -> Coroutine[Any, Any, EvaluatorResult]: ...


def sync_evaluator(scorer: Scorer, doc: str | None) -> Evaluator:
    def evaluator(
        *,
        outputs: Any,
        reference_outputs: Any = None,
        inputs: Any = None,
        run: Any = None,
        **kwargs: Any,
    ) -> EvaluatorResult:
        if run is not None:
            return feedback(scorer.key, scorer, attempt(scorer, outputs, reference_outputs, inputs))
        require_outputs(outputs)
        return direct_result(scorer.key, scorer.score(outputs, reference_outputs, inputs))

    _scorers[evaluator] = scorer
    return named(evaluator, scorer.key, doc)


def async_evaluator(scorer: Scorer, doc: str | None) -> AsyncEvaluator:
    async def evaluator(
        *,
        outputs: Any,
        reference_outputs: Any = None,
        inputs: Any = None,
        run: Any = None,
        **kwargs: Any,
    ) -> EvaluatorResult:
        if run is not None:
            outcome = await aattempt(scorer, outputs, reference_outputs, inputs)
            return feedback(scorer.key, scorer, outcome)
        require_outputs(outputs)
        return direct_result(scorer.key, await scorer.ascore(outputs, reference_outputs, inputs))

    _scorers[evaluator] = scorer
    return named(evaluator, scorer.key, doc)


def scorer_of(evaluator: Any) -> Scorer | None:
    """The scorer behind one of our evaluators. An attribute would be copied by functools.wraps."""
    return _scorers.get(evaluator) if isinstance(evaluator, FunctionType) else None


def named(function: _Function, name: str, doc: str | None) -> _Function:
    function.__name__ = function.__qualname__ = name
    function.__module__, function.__doc__ = "refevals", doc
    return function


def require_outputs(outputs: Any) -> None:
    if outputs is None:
        raise InputError('outputs is None. Pass the output, or {"output": None} for a crash.')


def feedback(key: str, scorer: Scorer, outcome: Result | Exception) -> EvaluatorResult:
    """A result for an experiment, where evaluator_info is uploaded and metadata is not."""
    if isinstance(outcome, Exception):
        return error_feedback(key, describe(outcome))
    info = {**(outcome.metadata or {}), "signature": scorer.spec.signature}
    return cast(EvaluatorResult, {**direct_result(key, outcome), "evaluator_info": info})


def attempt(scorer: Scorer, *values: Any) -> Result | Exception:
    """LangSmith would file an exception under a key that it guesses from our source text."""
    try:
        return scorer.score(*values)
    except Exception as error:
        return error


async def aattempt(scorer: Scorer, *values: Any) -> Result | Exception:
    try:
        result = await scorer.ascore(*values)
        await asyncio.to_thread(lambda: scorer.spec)  # A signature can need the model loaded.
    except Exception as error:
        return error
    return result


def direct_result(key: str, result: Result) -> EvaluatorResult:
    """OpenEvals' type also lists source_run_id, but None there would cut the link to the trace."""
    score, comment, metadata = result
    return {"key": key, "score": score, "comment": comment, "metadata": metadata}  # type: ignore[typeddict-item]


def error_feedback(key: str, message: str) -> EvaluatorResult:
    result = {"key": key, "score": None, "comment": message, "extra": {"error": True}}
    return cast(EvaluatorResult, result)
