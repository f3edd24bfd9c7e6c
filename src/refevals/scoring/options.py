"""Checking a metric's options against their annotations, and writing them into a signature."""

import hashlib
import json
import math
import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from refevals._errors import InputError
from refevals._version import __version__

UNSIGNED = {"signed": False}
"""Field metadata for an option that cannot change a score."""

_VERSION_MARK = "|refevals:"
_WORDS = {
    bool: "True or False",
    int: "a whole number",
    float: "a finite number",
    str: "a string",
    NoneType: "None",
    Callable: "a function",
    Sequence: "a list",
    os.PathLike: "a path",
}


def check(name: str, value: Any, annotation: Any) -> None:
    if not _conforms(value, annotation):
        given = type(value).__name__ if name == "api_key" else f"{value!r:.80}"
        raise InputError(f"{name} must be {_in_words(annotation)}, not {given}.")


def _conforms(value: Any, annotation: Any) -> bool:
    origin = get_origin(annotation) or annotation
    if origin in (Union, UnionType):
        return any(_conforms(value, choice) for choice in get_args(annotation))
    if origin is Literal:
        return isinstance(value, str | int) and value in get_args(annotation)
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


def sign(name: str, options: Mapping[str, Any]) -> str:
    """A line such as `chrf|beta:2|refevals:0.1.0`, which is equal where scores are comparable."""
    settings = "".join(f"|{option}:{_sign(value)}" for option, value in options.items())
    return f"{name}{settings}{_VERSION_MARK}{__version__}"


def without_version(signature: str) -> str:
    return signature.partition(_VERSION_MARK)[0]


def _sign(value: Any) -> str:
    if isinstance(value, float):
        return str(float(value)).removesuffix(".0")
    if isinstance(value, set | frozenset):
        value = sorted(value, key=str)
    if isinstance(value, list | tuple):
        digest = hashlib.sha256(json.dumps(value, default=_sign).encode()).hexdigest()
        return f"{len(value)}#{digest[:12]}"
    if isinstance(value, partial):
        return _sign(value.func) + _sign([*value.args, value.keywords])
    if callable(value) or " at 0x" in str(value):
        return str(getattr(value, "__qualname__", type(value).__qualname__))
    return str(value)
