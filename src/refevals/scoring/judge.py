"""Calling an evaluator that is not ours, such as an OpenEvals judge, and reading its reply."""

import asyncio
import inspect
import json
import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from inspect import Parameter
from numbers import Real
from typing import Any
from uuid import uuid4

import numpy as np

from refevals._errors import InputError, require
from refevals.data.case import NO_REFERENCE, Case, lacks_reference
from refevals.data.serialise import serialise, simplify
from refevals.running.job import Job, current_job
from refevals.running.time_limit import await_within, call_within, in_a_thread
from refevals.running.trouble import Trouble, diagnose
from refevals.scoring.member import Result
from refevals.scoring.verdicts import NOWHERE, Slot, slot_for

_ROW_VALUES = "outputs", "reference_outputs", "inputs"
_RUN_VALUES = "run", "root_run", "example"
_ADDED_BY_TRACEABLE = "config", "langsmith_extra"
# The first quoted name in "'context'", or in LangChain's "... is missing variables {'context'}".
_QUOTED_NAME = re.compile(r"(?:^|missing variables \{)'(\w+)'")


@dataclass(eq=False)
class Judge:
    """As in LangSmith, the function's parameters are filled by name."""

    name: str
    function: Callable[..., Any]
    is_a_wrapper: bool = False
    """Around one of our own evaluators, which looks after its own judge or model."""
    _instance: str = field(default_factory=lambda: uuid4().hex, init=False)
    _prompt_variables: set[str] = field(default_factory=set, init=False)
    """What a judge's prompt has turned out to need. Its signature shows only **kwargs."""

    @cached_property
    def parameters(self) -> Mapping[str, Parameter]:
        try:
            return dict(inspect.signature(self.function).parameters)
        except ValueError:  # Compiled functions may have no signature.
            return {}

    @property
    def takes_values(self) -> bool:
        """If not, it is a plain function of two texts."""
        return "outputs" in self.parameters or self.takes_a_run

    @property
    def takes_a_run(self) -> bool:
        return any(map(self._wants, _RUN_VALUES))

    @cached_property
    def is_async(self) -> bool:
        return any(map(inspect.iscoroutinefunction, (self.function, type(self.function).__call__)))

    def ask(self, case: Case) -> Result:
        arguments = self.arguments(case)
        while True:
            try:
                return self.call(case, **arguments)
            except (KeyError, TypeError) as error:
                arguments = self._mended(arguments, case, error)

    async def aask(self, case: Case) -> Result:
        arguments = self.arguments(case)
        while True:
            try:
                return await self.acall(case, **arguments)
            except (KeyError, TypeError) as error:
                arguments = self._mended(arguments, case, error)

    def call(self, case: Case, /, *values: Any, **arguments: Any) -> Result:
        """The verdict that we have already, or else a call that waits out rate limits."""
        function = partial(self.function, *values, **arguments)
        if self.is_a_wrapper:
            return self.read(function())
        job = current_job()
        slot = self._slot(job, case, values, arguments)

        def once() -> Result:
            return self.read(call_within(job.judge_timeout, function, self.name))

        trouble_in = partial(self._trouble_in, arguments)
        return slot.get() or slot.put(job.guard(repr(self.name)).call(once, trouble_in))

    async def acall(self, case: Case, /, *values: Any, **arguments: Any) -> Result:
        function = partial(self.function, *values, **arguments)
        if self.is_a_wrapper:
            return self.read(await self._awaited(function))
        job = current_job()
        slot = self._slot(job, case, values, arguments)

        async def once() -> Result:
            reply = self._awaited(function)
            return self.read(await await_within(job.judge_timeout, reply, self.name))

        trouble_in = partial(self._trouble_in, arguments)
        return slot.get() or slot.put(await job.guard(repr(self.name)).acall(once, trouble_in))

    async def _awaited(self, function: Callable[[], Any]) -> Any:
        # A sync judge waits for its server, which would stop the loop.
        reply = await (function() if self.is_async else asyncio.wrap_future(in_a_thread(function)))
        return await reply if inspect.isawaitable(reply) else reply

    def _slot(
        self, job: Job, case: Case, values: tuple[Any, ...], arguments: dict[str, Any]
    ) -> Slot:
        if case.run is None and case.row_key is None:
            return NOWHERE
        asked = {name: value for name, value in arguments.items() if name not in _RUN_VALUES}
        if case.row_key and "example" in arguments:
            asked["example"] = case.attributes  # Its ids are made up, and its values are the row's.
        return slot_for(job, self.name, self._instance, case, asked | {"*": values})

    def arguments(self, case: Case) -> dict[str, Any]:
        """Only names that it asks for: JSON match fails on an `inputs` in its **kwargs."""
        arguments = {name: _require(name, case, self.name) for name in [*self._prompt_variables]}
        for name, parameter in self.parameters.items():
            if parameter.kind in (Parameter.VAR_KEYWORD, Parameter.VAR_POSITIONAL):
                continue
            if name == "inputs":  # A row need not have any.
                arguments[name] = case.inputs
            elif parameter.default is Parameter.empty:
                arguments[name] = _require(name, case, self.name)
            elif self._wants(name) and (value := _look_up(name, case)) is not None:
                arguments[name] = value
        return arguments

    def _wants(self, name: str) -> bool:
        if name not in self.parameters or name in _ADDED_BY_TRACEABLE:
            return False
        default = self.parameters[name].default
        if name in _RUN_VALUES:  # To our own evaluators, a run means "do not raise".
            return default is Parameter.empty or "outputs" not in self.parameters
        return name in _ROW_VALUES or default is None

    def _mended(self, arguments: dict[str, Any], case: Case, error: Exception) -> dict[str, Any]:
        """Better arguments, after a failure that OpenEvals raises before it asks its model."""
        if variable := self._missing_variable(arguments, error):
            value = _require(variable, case, self.name)
            self._prompt_variables.add(variable)
            return arguments | {variable: value}
        if _wants_json(error):  # In place of, say, a RAG chain's documents.
            plain = {name: json.loads(serialise(value)) for name, value in arguments.items()}
            if repr(plain) != repr(arguments):
                return plain
        raise error

    def _trouble_in(self, arguments: dict[str, Any], error: Exception) -> Trouble | None:
        can_be_mended = self._missing_variable(arguments, error) or _wants_json(error)
        return None if can_be_mended else diagnose(error)

    def _missing_variable(self, arguments: dict[str, Any], error: Exception) -> str | None:
        has_prompt = any(each.kind is Parameter.VAR_KEYWORD for each in self.parameters.values())
        missing = _QUOTED_NAME.search(str(error)) if isinstance(error, KeyError) else None
        return missing[1] if has_prompt and missing and arguments.get(missing[1]) is None else None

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
        comment = fields.get("comment")
        return Result(score, None if comment is None else str(comment), fields.get("metadata"))


def _wants_json(error: Exception) -> bool:
    return isinstance(error, TypeError) and "not JSON serializable" in str(error)


def async_member_error(name: str) -> InputError:
    return InputError(
        f"{name!r} is async. Use `await suite.aevaluate(...)` or suite.as_async_evaluator(), "
        "or register its sync form."
    )


def _look_up(name: str, case: Case) -> Any:
    """The row's value of this name, or None."""
    if name == "reference_outputs":
        return None if lacks_reference(case.reference_outputs) else case.reference_outputs
    if name in (*_ROW_VALUES, *_RUN_VALUES):
        return getattr(case, name.removeprefix("root_"))
    if name == "attachments" and case.example:
        return case.example.attachments or {}
    holders = map(simplify, (case.attributes, case.outputs, case.inputs))
    found = (holder.get(name) for holder in holders if isinstance(holder, dict))
    return next((value for value in found if value is not None), None)


def _require(name: str, case: Case, judge: str) -> Any:
    value = _look_up(name, case)
    if value is None:
        raise InputError(
            NO_REFERENCE
            if name == "reference_outputs"
            else f"{judge!r} needs {name!r}, which is not among this row's attributes, outputs "
            "or inputs. Add it to one of them."
        )
    return value
