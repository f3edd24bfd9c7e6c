"""Calling an evaluator that is not ours, such as an OpenEvals judge, and reading its reply."""

import asyncio
import inspect
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from inspect import Parameter
from numbers import Real
from typing import Any
from uuid import uuid4

import numpy as np

from refevals._errors import InputError, require
from refevals.data.case import Case
from refevals.running.job import Job, current_job
from refevals.running.time_limit import await_within, call_within, in_a_thread
from refevals.running.trouble import Trouble, diagnose
from refevals.scoring.judge_inputs import RUN_VALUES, JudgeInputs
from refevals.scoring.member import Result
from refevals.scoring.verdicts import NOWHERE, Slot, slot_for


@dataclass(eq=False)
class Judge:
    """As in LangSmith, the function's parameters are filled by name."""

    name: str
    function: Callable[..., Any]
    is_a_wrapper: bool = False
    """Around one of our own evaluators, which looks after its own judge or model."""
    _instance: str = field(default_factory=lambda: uuid4().hex, init=False)

    @cached_property
    def _inputs(self) -> JudgeInputs:
        return JudgeInputs(self.name, self.function)

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        return self._inputs.parameters

    @property
    def takes_values(self) -> bool:
        """If not, it is a plain function of two texts."""
        return "outputs" in self.parameters or self.takes_a_run

    @cached_property
    def takes_a_run(self) -> bool:
        return any(map(self._inputs.wants, RUN_VALUES))

    @cached_property
    def is_async(self) -> bool:
        return any(map(inspect.iscoroutinefunction, (self.function, type(self.function).__call__)))

    def ask(self, case: Case) -> Result:
        arguments = self._inputs.arguments(case)
        while True:
            try:
                return self.call(case, **arguments)
            except (KeyError, TypeError) as error:
                arguments = self._inputs.after_a_failure(arguments, case, error)

    async def aask(self, case: Case) -> Result:
        arguments = self._inputs.arguments(case)
        while True:
            try:
                return await self.acall(case, **arguments)
            except (KeyError, TypeError) as error:
                arguments = self._inputs.after_a_failure(arguments, case, error)

    def call(self, case: Case, /, *values: Any, **arguments: Any) -> Result:
        """The verdict that we have already, or else a call that waits out rate limits."""
        if self.is_a_wrapper:
            return self.read(self.function(*values, **arguments))
        job = current_job()
        slot = self._slot(job, case, values, arguments)

        def once() -> Result:
            function = self._bound(values, arguments)
            return self.read(call_within(job.judge_timeout, function, self.name))

        trouble_in = partial(self._trouble_in, arguments)
        return slot.get() or slot.put(job.guard(repr(self.name)).call(once, trouble_in))

    async def acall(self, case: Case, /, *values: Any, **arguments: Any) -> Result:
        if self.is_a_wrapper:
            return self.read(await self._awaited(partial(self.function, *values, **arguments)))
        job = current_job()
        slot = self._slot(job, case, values, arguments)

        async def once() -> Result:
            reply = self._awaited(self._bound(values, arguments))
            return self.read(await await_within(job.judge_timeout, reply, self.name))

        trouble_in = partial(self._trouble_in, arguments)
        return slot.get() or slot.put(await job.guard(repr(self.name)).acall(once, trouble_in))

    def _bound(self, values: tuple[Any, ...], arguments: dict[str, Any]) -> Callable[[], Any]:
        if not arguments:
            return partial(self.function, *values)
        return partial(self.function, *values, **self._inputs.handed_over(arguments))

    async def _awaited(self, function: Callable[[], Any]) -> Any:
        # A sync judge waits for its server, which would stop the loop.
        reply = await (function() if self.is_async else asyncio.wrap_future(in_a_thread(function)))
        return await reply if inspect.isawaitable(reply) else reply

    def _slot(
        self, job: Job, case: Case, values: tuple[Any, ...], arguments: dict[str, Any]
    ) -> Slot:
        if case.run is None and case.row_key is None:
            return NOWHERE
        asked = {name: value for name, value in arguments.items() if name not in RUN_VALUES}
        if case.row_key and "example" in arguments:
            asked["example"] = case.attributes  # Its ids are made up, and its values are the row's.
        return slot_for(job, self.name, self._instance, case, asked | {"*": values})

    def _trouble_in(self, arguments: dict[str, Any], error: Exception) -> Trouble | None:
        return None if self._inputs.is_at_fault(arguments, error) else diagnose(error)

    def read(self, reply: Any) -> Result:
        """A number, a result as a dict or an object, or a list of results, whose mean counts."""
        if type(reply) in (bool, int, float) and math.isfinite(reply):
            return Result(reply)  # The usual case, at a fraction of the cost.
        if inspect.iscoroutine(reply):
            reply.close()
            raise async_member_error(self.name)
        fields = reply if isinstance(reply, Mapping) else getattr(reply, "__dict__", {})
        if isinstance(several := fields.get("results", reply), list) and several:
            results = list(map(self.read, several))
            joined = " ".join(result.comment for result in results if result.comment)
            return Result(sum(result.score for result in results) / len(results), joined or None)
        score = fields.get("score", reply)
        score = score.item() if isinstance(score, np.generic) else score
        require(
            isinstance(score, Real) and math.isfinite(score),
            f"{self.name!r} must give a finite number or a result with such a score, but gave "
            f"{score if isinstance(score, float | None) else type(score).__name__}.",
        )
        # With an output_schema, OpenEvals gives the model's reply as it is.
        comment = fields.get("comment") or fields.get("reasoning")
        return Result(score, None if comment is None else str(comment), fields.get("metadata"))


def async_member_error(name: str) -> InputError:
    return InputError(
        f"{name!r} is async. Use `await suite.aevaluate(...)` or suite.as_async_evaluator(), "
        "or register its sync form."
    )
