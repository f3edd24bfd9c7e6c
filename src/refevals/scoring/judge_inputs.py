"""What a judge is given of a row: as in LangSmith, its parameters are filled by name."""

import inspect
import json
import re
from base64 import b64encode
from collections.abc import Callable, Mapping
from copy import copy
from functools import partial
from inspect import Parameter
from typing import Any

from refevals._errors import InputError
from refevals.data.case import NO_REFERENCE, Case, lacks_reference
from refevals.data.serialise import MAX_DEPTH, serialise, simplify

RUN_VALUES = "run", "root_run", "example"
_ROW_VALUES = "outputs", "reference_outputs", "inputs"
_ADDED_BY_TRACEABLE = "config", "langsmith_extra"
_NAMELESS = Parameter.VAR_KEYWORD, Parameter.VAR_POSITIONAL
# How a prompt says what it lacks.
_MISSING_NAME: dict[type[Exception], re.Pattern[str]] = {
    # "'context'", or LangChain's "... is missing variables {'context'}".
    KeyError: re.compile(r"(?:^|missing variables \{)'(\w+)'"),
    # "prompt() missing 1 required keyword-only argument: 'context'".
    TypeError: re.compile(r"missing \d+ required [\w-]+ arguments?: '(\w+)'"),
}


class JudgeInputs:
    def __init__(self, name: str, function: Callable[..., Any]) -> None:
        self._name = name
        self.parameters = _parameters(function)
        self._takes_any_name = any(
            p.kind is Parameter.VAR_KEYWORD for p in self.parameters.values()
        )
        self._prompt_variables: set[str] = set()
        """What a judge's prompt has turned out to need. Its signature shows only **kwargs."""
        prompt = _openevals_prompt(function)
        self._fills_a_template = prompt is not None and not callable(prompt)
        self._optional_variables = [
            name
            for name, parameter in (_parameters(prompt) if callable(prompt) else {}).items()
            if parameter.default is None and name not in (*self.parameters, *RUN_VALUES)
        ]

    def arguments(self, case: Case) -> dict[str, Any]:
        """Only names that it asks for: JSON match fails on an `inputs` in its **kwargs."""
        arguments = {name: self._variable(name, case) for name in [*self._prompt_variables]}
        for name in self._optional_variables:
            if (value := _among_values(name, case)) is not None:
                arguments[name] = value
        for name, parameter in self.parameters.items():
            if parameter.kind in _NAMELESS:
                continue
            if name == "inputs":  # A row need not have any.
                arguments[name] = case.inputs
            elif parameter.default is Parameter.empty:
                arguments[name] = self._required(name, _look_up(name, case))
            elif self.wants(name) and (value := _look_up(name, case)) is not None:
                arguments[name] = value
        return arguments

    def wants(self, name: str) -> bool:
        if name not in self.parameters or name in _ADDED_BY_TRACEABLE:
            return False
        default = self.parameters[name].default
        if name in RUN_VALUES:  # To our own evaluators, a run means "do not raise".
            return default is Parameter.empty or "outputs" not in self.parameters
        return name in _ROW_VALUES or default is None

    def handed_over(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """Copies, since OpenEvals rewrites the messages that it is given."""
        given = arguments.copy()
        for name, value in arguments.items():
            if type(value) is not str:
                given[name] = _copied(value, {})
        if self._fills_a_template:
            given |= {name: _unescaped(given[name]) for name in _ROW_VALUES if name in given}
        return given

    def is_at_fault(self, arguments: dict[str, Any], error: Exception) -> bool:
        """Whether the arguments caused the error, which then says nothing of the service."""
        return bool(self._missing_variable(arguments, error)) or _wants_json(error)

    def after_a_failure(
        self, arguments: dict[str, Any], case: Case, error: Exception
    ) -> dict[str, Any]:
        """Better arguments, for an error that OpenEvals raises before it asks its model."""
        if variable := self._missing_variable(arguments, error):
            value = self._variable(variable, case)
            self._prompt_variables.add(variable)
            return arguments | {variable: value}
        if _wants_json(error):  # In place of, say, a RAG chain's documents.
            plain = {name: json.loads(serialise(value)) for name, value in arguments.items()}
            if repr(plain) != repr(arguments):
                return plain
        raise error

    def _missing_variable(self, arguments: dict[str, Any], error: Exception) -> str | None:
        for kind, pattern in _MISSING_NAME.items():
            if self._takes_any_name and isinstance(error, kind):
                missing = pattern.search(str(error))
                return missing[1] if missing and arguments.get(missing[1]) is None else None
        return None

    def _variable(self, name: str, case: Case) -> Any:
        if name != "attachments":
            return self._required(name, _look_up(name, case))
        return self._required(name, _among_values(name, case) or _as_data(_attached(case)) or None)

    def _required(self, name: str, value: Any) -> Any:
        if value is None:
            raise InputError(
                NO_REFERENCE
                if name == "reference_outputs"
                else f"{self._name!r} needs {name!r}, which is not among this row's attributes, "
                "outputs or inputs. Add it to one of them."
            )
        return value


def _parameters(function: Callable[..., Any]) -> Mapping[str, Parameter]:
    try:
        return dict(inspect.signature(function).parameters)
    except ValueError:  # Compiled functions may have no signature.
        return {}


def _openevals_prompt(function: Any) -> Any:
    """The prompt of what `create_llm_as_judge` gave. None for any other function."""
    while isinstance(function, partial):
        function = function.func
    if not (inspect.isfunction(function) and function.__globals__["__name__"] == "openevals.llm"):
        return None
    return inspect.getclosurevars(function).nonlocals.get("prompt")


def _wants_json(error: Exception) -> bool:
    return isinstance(error, TypeError) and "not JSON serializable" in str(error)


def _look_up(name: str, case: Case) -> Any:
    """The row's value of this name, or None."""
    if name == "reference_outputs":
        return None if lacks_reference(case.reference_outputs) else case.reference_outputs
    if name in (*_ROW_VALUES, *RUN_VALUES):
        return getattr(case, name.removeprefix("root_"))
    if name == "attachments" and case.example:  # LangSmith gives {} where there are none.
        return _attached(case) or _among_values(name, case) or {}
    return _among_values(name, case)


def _among_values(name: str, case: Case) -> Any:
    holders = map(simplify, (case.attributes, case.outputs, case.inputs))
    found = (holder.get(name) for holder in holders if isinstance(holder, dict))
    return next((value for value in found if value is not None), None)


def _attached(case: Case) -> Mapping[str, Any]:
    return getattr(case.example, "attachments", None) or {}


def _as_data(attachments: Mapping[str, Any]) -> list[dict[str, str]]:
    """From the files of a LangSmith example to what an OpenEvals prompt takes."""
    files = []
    for name, file in attachments.items():
        kind, data = file["mime_type"], b64encode(file["reader"].getvalue()).decode()
        files.append({"name": name, "mime_type": kind, "data": f"data:{kind};base64,{data}"})
    return files


def _copied(value: Any, copies: dict[int, Any], depth: int = 0) -> Any:
    """New dicts and lists around the same objects, which may be large or impossible to copy."""
    if not isinstance(value, dict | list) or depth > MAX_DEPTH:
        return value
    if id(value) not in copies:
        twin = copies[id(value)] = copy(value)
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(item, dict | list):
                twin[key] = _copied(item, copies, depth + 1)
    return copies[id(value)]


def _unescaped(value: Any) -> Any:
    """As text, where OpenEvals' own JSON would show a model "\\u5317" in place of "北"."""
    if value is None or isinstance(value, str):
        return value
    text = json.dumps(value, ensure_ascii=False, default=_as_openai_message)
    return value if text.isascii() else text.encode(errors="backslashreplace").decode()


def _as_openai_message(value: Any) -> Any:
    from langchain_core.messages import BaseMessage, convert_to_openai_messages

    if isinstance(value, BaseMessage):
        return convert_to_openai_messages([value])[0]
    return json.JSONEncoder().default(value)  # It raises what OpenEvals would.
