"""Suite members that are not our metrics: OpenEvals evaluators and plain functions."""

import asyncio
import inspect
import json
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np

from refevals._errors import InputError, describe, require
from refevals.data.extract import NO_OUTPUT, extract, is_crash, require_reference
from refevals.data.serialise import serialise
from refevals.data.table import Rows
from refevals.evaluators.row import aattempt, attempt, scorer_of
from refevals.scoring.column import Column, Spec
from refevals.scoring.options import sign
from refevals.scoring.scorer import Result

_CONCURRENT_ROWS = 8


@dataclass(frozen=True)
class ForeignScorer:
    key: str
    function: Callable[..., Any]
    chunk_rows = 64

    def __post_init__(self) -> None:
        try:
            if not self._takes_values:
                inspect.signature(self.function).bind("prediction", "reference")
        except TypeError:
            raise InputError(
                f"{self.key!r} must be an evaluator that takes outputs and reference_outputs, or a "
                "function of (prediction, reference). If it is a factory, call it first."
            ) from None
        except ValueError:
            pass  # Compiled functions may have no signature to check.

    @cached_property
    def _parameters(self) -> set[str]:
        try:
            return set(inspect.signature(self.function).parameters)
        except ValueError:
            return set()

    @property
    def _takes_values(self) -> bool:
        """An evaluator gets the values as they are, and a plain function gets their texts."""
        return "outputs" in self._parameters

    @property
    def is_async(self) -> bool:
        return any(map(inspect.iscoroutinefunction, (self.function, type(self.function).__call__)))

    @cached_property
    def spec(self) -> Spec:
        if calibrated := scorer_of(self.function):
            return calibrated.spec
        return Spec(signature=sign("function", {"name": self.function}))

    def needs_a_loop(self) -> InputError:
        return InputError(
            f"{self.key!r} is async. Use `await suite.aevaluate(...)` or "
            "suite.as_async_evaluator(), or register its sync form."
        )

    def score(self, outputs: Any, reference_outputs: Any, inputs: Any) -> Result:
        values = outputs, reference_outputs, inputs
        try:
            return self._score(*values)
        except TypeError as error:
            return self._score(*_as_json(values, error))

    async def ascore(self, outputs: Any, reference_outputs: Any, inputs: Any) -> Result:
        values = outputs, reference_outputs, inputs
        try:
            return await self._ascore(*values)
        except TypeError as error:
            return await self._ascore(*_as_json(values, error))

    def _score(self, *values: Any) -> Result:
        replies = self._call(*values)
        if coroutines := list(filter(inspect.iscoroutine, replies)):
            for coroutine in coroutines:
                coroutine.close()
            raise self.needs_a_loop()
        return self._best(replies)

    async def _ascore(self, *values: Any) -> Result:
        # A sync judge waits for its server, which would stop the loop.
        replies = (
            self._call(*values) if self.is_async else await asyncio.to_thread(self._call, *values)
        )
        return self._best([await each if inspect.isawaitable(each) else each for each in replies])

    def score_rows(self, rows: Rows) -> Column:
        return self._column([attempt(self, *values) for values in rows])

    async def ascore_rows(self, rows: Rows) -> Column:
        limit = asyncio.Semaphore(_CONCURRENT_ROWS)

        async def score(values: tuple[Any, ...]) -> Result | Exception:
            async with limit:
                return await aattempt(self, *values)

        return self._column(await asyncio.gather(*map(score, rows)))

    def _call(self, outputs: Any, reference_outputs: Any, inputs: Any) -> list[Any]:
        """The function's reply for each reference. A crashed target gets no call."""
        if not self._takes_values:
            pair = extract(outputs, reference_outputs)
            return [
                self.function(pair.output, text) for text in pair.references if not pair.crashed
            ]
        require_reference(reference_outputs)
        if is_crash(outputs):
            return []
        values = {"outputs": outputs, "reference_outputs": reference_outputs, "inputs": inputs}
        # As in LangSmith, only by name: JSON match fails on an `inputs` in its **kwargs.
        return [self.function(**{name: values[name] for name in values.keys() & self._parameters})]

    def _best(self, replies: list[Any]) -> Result:
        results = map(self._read, replies)
        return max(results, key=lambda result: result.score, default=Result(0.0, NO_OUTPUT))

    def _read(self, reply: Any) -> Result:
        if isinstance(reply, list) and reply:  # JSON match gives a result for each key.
            results = list(map(self._read, reply))
            joined = " ".join(result.comment for result in results if result.comment)
            return Result(sum(result.score for result in results) / len(results), joined or None)
        fields: Mapping[str, Any] = (
            reply if isinstance(reply, Mapping) else getattr(reply, "__dict__", {})
        )
        score = fields.get("score", reply)
        score = score.item() if isinstance(score, np.generic) else score
        require(
            isinstance(score, Real) and math.isfinite(score),
            f"{self.key!r} must give a finite number or a result with such a score, but gave "
            f"{score if isinstance(score, float | None) else type(score).__name__}.",
        )
        comment = fields.get("comment")
        return Result(score, None if comment is None else str(comment), fields.get("metadata"))

    def _column(self, outcomes: list[Result | Exception]) -> Column:
        results = {row: each for row, each in enumerate(outcomes) if isinstance(each, Result)}
        return Column(
            self.spec,
            np.array([[each.score if isinstance(each, Result) else 0] for each in outcomes], float),
            {row: result.comment for row, result in results.items() if result.comment},
            {row: describe(e) for row, e in enumerate(outcomes) if isinstance(e, Exception)},
        )


def _as_json(values: tuple[Any, ...], error: TypeError) -> list[Any]:
    """OpenEvals fails, before it asks its judge, on objects such as a RAG chain's documents."""
    if "not JSON serializable" not in str(error):
        raise error
    return [json.loads(serialise(value)) for value in values]
