"""Evaluators of one row. LangSmith fills their parameters by name, and awaits only functions."""

from collections.abc import Callable, Coroutine, Iterable, Mapping
from contextvars import ContextVar
from functools import partial, update_wrapper
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, cast

from refevals._errors import InputError, describe
from refevals.data.case import Case, State
from refevals.evaluators.feedback_keys import declare_keys
from refevals.scoring.member import Member, Result, aattempt, attempt
from refevals.scoring.registry import register

if TYPE_CHECKING:
    from openevals.types import EvaluatorResult as EvaluatorResult
else:  # Importing openevals takes over a second.
    EvaluatorResult = dict

_Function = TypeVar("_Function", bound=Callable[..., Any])

SYNC_FACTORY, ASYNC_FACTORY = "create_{}_evaluator", "create_async_{}_evaluator"

stand_ins: ContextVar[Mapping[Member, Member]] = ContextVar(
    "stand_ins", default=MappingProxyType({})
)
"""Members that score in place of others, while a suite calls a user's wrapper of an evaluator."""


class Evaluator(Protocol):
    def __call__(
        self, *, outputs: Any, reference_outputs: Any, **kwargs: Any
    ) -> EvaluatorResult: ...


class AsyncEvaluator(Protocol):
    def __call__(
        self, *, outputs: Any, reference_outputs: Any, **kwargs: Any
    ) -> Coroutine[Any, Any, EvaluatorResult]: ...


def sync_evaluator(member: Member, doc: str | None) -> Evaluator:
    def evaluator(
        *,
        outputs: Any,
        reference_outputs: Any = None,
        inputs: Any = None,
        run: Any = None,
        **kwargs: Any,
    ) -> EvaluatorResult:
        if kwargs:
            refuse_misplaced(kwargs, reference_outputs, [member], SYNC_FACTORY)
        case = Case(outputs, reference_outputs, inputs, run=run)
        if run is not None:
            return feedback(member.key, member, attempt(member, case))
        require_outputs(outputs)
        return direct_result(member.key, stand_ins.get().get(member, member).score(case))

    return _finished(evaluator, member, doc)


def async_evaluator(member: Member, doc: str | None) -> AsyncEvaluator:
    async def evaluator(
        *,
        outputs: Any,
        reference_outputs: Any = None,
        inputs: Any = None,
        run: Any = None,
        **kwargs: Any,
    ) -> EvaluatorResult:
        if kwargs:
            refuse_misplaced(kwargs, reference_outputs, [member], ASYNC_FACTORY)
        case = Case(outputs, reference_outputs, inputs, run=run)
        if run is not None:
            return feedback(member.key, member, await aattempt(member, case))
        require_outputs(outputs)
        return direct_result(member.key, await stand_ins.get().get(member, member).ascore(case))

    return _finished(evaluator, member, doc)


def _finished(evaluator: _Function, member: Member, doc: str | None) -> _Function:
    register(evaluator, member)
    declare_keys(evaluator, [member.key])
    return named(evaluator, member.key, doc)


class _Picklable(partial[Any]):
    """Pickle refuses a function that was made at run time. LangSmith takes a partial for one."""

    recipe: tuple[Any, ...]

    def __reduce__(self) -> Any:
        return picklable, self.recipe


def picklable(
    adapt: Callable[[Member, str | None], _Function], member: Member, doc: str | None
) -> _Function:
    """What `sync_evaluator` or `async_evaluator` gives, in a form that can be pickled."""
    function = adapt(member, doc)
    evaluator = _Picklable(function)
    evaluator.recipe = adapt, member, doc
    register(update_wrapper(evaluator, function), member)
    return cast(_Function, evaluator)


def named(function: _Function, name: str, doc: str | None) -> _Function:
    function.__name__ = function.__qualname__ = name
    function.__module__, function.__doc__ = "refevals", doc
    return function


def refuse_misplaced(
    keywords: Mapping[str, Any], reference_outputs: Any, members: Iterable[Member], factory: str
) -> None:
    """Other keywords are accepted, as in OpenEvals. To ignore these would give a wrong score."""
    if "reference" in keywords and reference_outputs is None:
        raise TypeError("An evaluator takes the reference as reference_outputs=, not reference=.")
    for options in (member.options for member in members):
        if name := next((name for name in keywords if name in options), None):
            raise TypeError(
                f"{name}= is an option, which a call cannot set. Make the evaluator with "
                f"{factory.format(options[name])}({name}=...)."
            )


def require_outputs(outputs: Any) -> None:
    if outputs is None:
        raise InputError('outputs is None. Pass the output, or {"output": None} for a crash.')


def direct_result(key: str, outcome: Result | Exception) -> EvaluatorResult:
    """A result for a direct call, which raises where an experiment would go on."""
    if isinstance(outcome, Exception):
        raise outcome
    if outcome.state is State.MISSING_KEY:
        raise InputError(outcome.comment)
    return _as_dict(key, outcome)


def feedback(key: str, member: Member, outcome: Result | Exception) -> EvaluatorResult:
    """A result for an experiment, where evaluator_info is uploaded and metadata is not."""
    if isinstance(outcome, Exception):
        return error_feedback(key, describe(outcome))
    info = {**(outcome.metadata or {}), "signature": member.spec.signature}
    return cast(EvaluatorResult, {**_as_dict(key, outcome), "evaluator_info": info})


def error_feedback(key: str, message: str) -> EvaluatorResult:
    """LangSmith would file an exception under a key that it guesses, or not at all."""
    result = {"key": key, "score": None, "comment": message, "extra": {"error": True}}
    return cast(EvaluatorResult, result)


def _as_dict(key: str, result: Result) -> EvaluatorResult:
    """OpenEvals' type also lists source_run_id, but None there would cut the link to the trace."""
    return {  # type: ignore[typeddict-item]
        "key": key,
        "score": result.score,
        "comment": result.comment,
        "metadata": result.metadata,
    }
