"""One row: first as it was given, and then as a metric reads it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from types import MappingProxyType
from typing import Any, Generic, NamedTuple, TypeVar

from refevals._errors import InputError
from refevals.data.envelopes import find_question
from refevals.data.messages import Call

Value = TypeVar("Value")

NO_OUTPUT = "The target gave no output, so it gets the worst score."
NO_REFERENCE = (
    "The reference is missing or holds no answer. "
    "Give the example a reference output, or leave the row out."
)


class Case(NamedTuple):
    """A row's values, exactly as they were given."""

    outputs: Any
    reference_outputs: Any
    inputs: Any = None
    example_id: str | None = None
    attributes: Mapping[str, Any] = MappingProxyType({})
    run: Any = None
    """LangSmith's Run, if the row comes from an experiment."""
    example: Any = None
    row_key: str | None = None
    """Names the row in a checkpoint. Rows with the same values have different keys."""


class State(Enum):
    """What was unusual about an output. Reports store these values, so they must not change."""

    CRASHED = "crashed"
    MISSING_KEY = "missing key"
    """The output lacks what `output_key` selects."""
    NO_ANSWER = "no answer"
    """There is an output, but no answer in it, as when its reasoning never closes."""
    READ_AS_JSON = "read as JSON"
    """A metric for text was given a structure."""
    CUT_OFF = "cut off"
    """The token limit ended the reply before it marked an answer."""
    CUT_OFF_SCORED = "cut off but scored"
    """The token limit ended the reply, and what there is of it was scored."""

    @property
    def is_answered(self) -> bool:
        """If not, the output is at fault and gets the worst score."""
        return self in (State.READ_AS_JSON, State.CUT_OFF_SCORED)


class Calls(NamedTuple):
    """The tool calls of a row, each as {"name": ..., "args": ...}."""

    made: list[Call]
    expected: list[Call]


@dataclass(slots=True)
class Pair(Generic[Value]):
    """An output and its alternative references, ready to be scored."""

    output: Value
    references: Sequence[Value]
    case: Case
    comment: str | None = None
    state: State | None = None
    whole_output: str | None = None
    """The output's whole text, if `output` is only a part of it."""
    reference_value: Any = None
    """The reference before it became text, if it was a number or a list of facts."""
    calls: Calls | None = None
    """From a `ReplyReading`, if the reference says which tools to call."""

    @property
    def answered(self) -> bool:
        """If not, `output` is empty and the row gets the worst score."""
        return self.state is None or self.state.is_answered

    @property
    def question(self) -> str | None:
        return find_question(self.case.inputs)


def is_missing(value: Any) -> bool:
    """None, or the NaN and NA with which pandas marks an empty cell."""
    if isinstance(value, float):
        return math.isnan(value)
    return value is None or type(value).__name__ == "NAType"


def is_crash(outputs: Any) -> bool:
    """LangSmith passes a crashed target as {"output": None}, or as {} once it is stored."""
    if isinstance(outputs, dict) and outputs.keys() <= {"output"}:
        outputs = outputs.get("output")
    return is_missing(outputs)


def lacks_reference(reference: Any) -> bool:
    return is_missing(reference) or (isinstance(reference, dict | list | tuple) and not reference)


def require_reference(reference: Any) -> None:
    if lacks_reference(reference):
        raise InputError(NO_REFERENCE)
