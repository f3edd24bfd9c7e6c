"""One of our evaluators inside a user's wrapper, such as `traceable` or `functools.wraps` makes."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from refevals.data.case import Case, is_crash
from refevals.data.reading import Reading
from refevals.evaluators.row import stand_ins
from refevals.scoring.column import Column, Spec
from refevals.scoring.judge import Judge
from refevals.scoring.member import Member, Result
from refevals.scoring.positions import without_positions
from refevals.scoring.registry import member_of
from refevals.scoring.signature import with_code


def our_member(evaluator: Any) -> Member | None:
    """The member for one of our evaluators, wrapped or not. None for any other function."""
    if member := member_of(evaluator):
        return member
    if inner := _member_inside(evaluator):
        return WrappedMember(
            Judge(getattr(evaluator, "__name__", inner.key), evaluator, is_a_wrapper=True), {}
        )
    return None


def _member_inside(function: Any) -> Member | None:
    while function is not None and not member_of(function):
        is_partial = isinstance(function, partial)
        function = function.func if is_partial else getattr(function, "__wrapped__", None)
    return member_of(function)


@dataclass(eq=False)
class _Recorder(Member):
    """Keeps the counts behind a score, which an evaluator's result does not carry."""

    member: Member
    row: Case
    results: list[Result] = field(default_factory=list)

    def score(self, case: Case) -> Result:
        return self._keep(case, self.member.score(self._of_row(case)))

    async def ascore(self, case: Case) -> Result:
        return self._keep(case, await self.member.ascore(self._of_row(case)))

    def _of_row(self, case: Case) -> Case:
        """A wrapper passes on only the values, and a judge's verdicts are kept by row."""
        return case._replace(run=self.row.run, row_key=self.row.row_key)

    def _keep(self, case: Case, result: Result) -> Result:
        row = self.row
        is_the_row = case.outputs is row.outputs and case.reference_outputs is row.reference_outputs
        if result.measurement and not is_the_row:
            result = result._replace(measurement=without_positions(result.measurement))
        self.results.append(result)
        return Result(*result[:3])  # With its state, the direct call would raise for a missing key.

    def completed(self, reply: Result) -> Result:
        """The counts still hold, unless the wrapper changed the score."""
        for result in reversed(self.results):
            if result.score == reply.score:
                return Result(reply.score, reply.comment, *result[2:])
        return reply


@dataclass(eq=False)
class WrappedMember(Member):
    """Calls the wrapper for each row, and keeps the direction and corpus formula of the inside."""

    wrapper: Judge
    defaults: Mapping[str, Any]

    def __post_init__(self) -> None:
        original = _member_inside(self.wrapper.function)
        assert original
        self.key, self._original = self.wrapper.name, original
        self._inner = original.with_defaults(self.defaults)

    def __reduce__(self) -> tuple[Callable[..., Any], tuple[Any, ...]]:
        """Another process has its own member behind the same function."""
        return WrappedMember, (self.wrapper, self.defaults)

    @property
    def reading(self) -> Reading | None:
        return self._inner.reading

    @property
    def needs_a_loop(self) -> bool:
        return self.wrapper.is_async

    @property
    def options(self) -> Mapping[str, str]:
        return self._inner.options

    def describe(self) -> Spec:
        spec = self._inner.spec
        signature = with_code(spec.signature, self.wrapper.function)
        return replace(spec, signature=signature, recipe=None)

    def with_defaults(self, defaults: Mapping[str, Any]) -> "WrappedMember":
        return WrappedMember(self.wrapper, defaults)

    def summaries(self) -> Mapping[str, Callable[[Column], float]]:
        return self._inner.summaries()

    def score(self, case: Case) -> Result:
        if is_crash(case.outputs):
            return self._inner.score(case)
        with self._recording(case) as recorder:
            return recorder.completed(self.wrapper.ask(case))

    async def ascore(self, case: Case) -> Result:
        if is_crash(case.outputs):
            return await self._inner.ascore(case)
        with self._recording(case) as recorder:
            return recorder.completed(await self.wrapper.aask(case))

    @contextmanager
    def _recording(self, row: Case) -> Iterator[_Recorder]:
        recorder = _Recorder(self._inner, row)
        token = stand_ins.set({self._original: recorder})
        try:
            yield recorder
        finally:
            stand_ins.reset(token)
