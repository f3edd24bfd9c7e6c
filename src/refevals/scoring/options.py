"""The options that every metric has, and checking any option against its annotation."""

import math
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cache, partial
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Any, ClassVar, Literal, Union, cast, get_args, get_origin, get_type_hints

from refevals._errors import InputError, require, warn
from refevals.data.reading import Read
from refevals.data.selection import Selector
from refevals.text.patterns import compile_pattern

UNSIGNED = {"signed": "never"}
"""Field metadata for an option that cannot change a score."""
SIGNED_IF_SET = {"signed": "if set"}
"""Field metadata for an option that is added to a released metric. It stays out of the signature
at its default, so that stored reports and calibrations still compare."""

_WORDS = {
    bool: "True or False",
    int: "a whole number",
    float: "a finite number",
    str: "a string",
    NoneType: "None",
    Callable: "a function",
    Sequence: "a list",
    Mapping: "a dict",
    os.PathLike: "a path",
}


class _NotChosen(str):
    """A default that can be told from the same value chosen on purpose."""


@dataclass(frozen=True, kw_only=True)
class Options:
    """A metric's name, range and options. Each field becomes a parameter of its factories."""

    name: ClassVar[str]
    best: ClassVar[float] = 1.0
    worst: ClassVar[float] = 0.0

    key: str | None = field(default=None, metadata=UNSIGNED)
    output_key: Selector = field(default=None, metadata=SIGNED_IF_SET)
    reference_key: Selector = field(default=None, metadata=SIGNED_IF_SET)
    explain: bool = field(default=False, metadata=UNSIGNED)
    read: Read = field(default=cast(Read, _NotChosen("reply")), metadata=SIGNED_IF_SET)
    output_pattern: str | None = field(default=None, metadata=SIGNED_IF_SET)

    def __post_init__(self) -> None:
        for name, annotation in _annotations(cast(type, type(self))).items():
            check(name, getattr(self, name), annotation)
        require(self.key != "", "key must not be empty. Leave it out to use the metric's name.")
        if self.output_pattern is not None:
            compile_pattern(self.output_pattern)  # A bad pattern fails now, not on every row.

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the options alone, never a client, a model or a cache."""
        options = {option.name: getattr(self, option.name) for option in fields(self)}
        return partial(type(self), **options), ()


def is_chosen(value: Any) -> bool:
    """Whether the user gave a value for output_key, reference_key or read."""
    return value is not None and not isinstance(value, _NotChosen)


def signed_options(options: Options) -> dict[str, Any]:
    """The options that can change a score, in the order that signatures have them."""
    always = [each for each in fields(options) if each.metadata not in (UNSIGNED, SIGNED_IF_SET)]
    changed = [
        each
        for each in fields(options)
        if each.metadata == SIGNED_IF_SET and getattr(options, each.name) != each.default
    ]
    return {each.name: getattr(options, each.name) for each in always + changed}


@cache
def _annotations(kind: type[Options]) -> dict[str, Any]:
    return {option.name: _resolve(kind, option.name, option.type) for option in fields(kind)}


def _resolve(kind: type, name: str, annotation: Any) -> Any:
    """Under `from __future__ import annotations`, an annotation is only its source text."""
    if not isinstance(annotation, str):
        return annotation
    owner = next(base for base in kind.__mro__ if name in getattr(base, "__annotations__", {}))
    # Each field is resolved alone, so that one unknown name does not cost the others their checks.
    holder = type("Holder", (), {"__annotations__": {name: annotation}})
    module = getattr(sys.modules.get(owner.__module__), "__dict__", {})
    try:
        return get_type_hints(holder, module, dict(vars(owner)))[name]
    except NameError as error:
        warn(f"The option {name} of {kind.__name__} is not checked, because {error}.")
        return Any


def check(name: str, value: Any, annotation: Any) -> None:
    if not _conforms(value, annotation):
        can_hold_a_key = name in ("api_key", "base_url")
        given = type(value).__name__ if can_hold_a_key else f"{value!r:.80}"
        raise InputError(f"{name} must be {_in_words(annotation)}, not {given}.")


def _conforms(value: Any, annotation: Any) -> bool:
    origin = get_origin(annotation) or annotation
    if origin in (Union, UnionType):
        return any(_conforms(value, choice) for choice in get_args(annotation))
    if origin is Literal:
        return isinstance(value, str | int | NoneType) and value in get_args(annotation)
    if origin in (int, float):
        number = isinstance(value, Integral if origin is int else Real)
        return number and not isinstance(value, bool) and math.isfinite(value)
    if origin is Sequence:
        return hasattr(value, "__len__") and not isinstance(value, str | bytes | Mapping)
    return origin not in _WORDS or isinstance(value, origin)


def _in_words(annotation: Any) -> str:
    origin = get_origin(annotation) or annotation
    if origin in (Union, UnionType):
        return " or ".join(map(_in_words, get_args(annotation)))
    if origin is Literal:
        return " or ".join(map(repr, get_args(annotation)))
    return _WORDS.get(origin, str(annotation))
