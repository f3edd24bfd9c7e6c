"""Structured values as canonical JSON, within the size limits."""

import dataclasses
import datetime
import json
from collections import deque
from collections.abc import Iterator, Mapping, Set
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from json.encoder import encode_basestring
from operator import countOf
from pathlib import PurePath
from typing import Any
from uuid import UUID

import numpy as np

from refevals._errors import InputError

MAX_CHARACTERS = 1_000_000
MAX_DEPTH = 100

plain_json = json.JSONEncoder(ensure_ascii=False, sort_keys=True, check_circular=False).encode
"""As `serialise`, for a value that is known to have JSON's own types alone."""

TOO_DEEP = (
    f"The value is circular or nested more than {MAX_DEPTH} levels deep. "
    "Select the text to score with output_key or reference_key."
)
TOO_LONG = (
    f"The text is longer than the limit of {MAX_CHARACTERS:,} characters. "
    "Score it in parts, or select less with output_key or reference_key."
)


class TooLargeError(InputError):
    """A value is too deep or too large. An output then gets the worst score, as it is at fault."""


def simplify(value: Any) -> Any:
    """The built-in equivalent of a value's outermost layer; unknown objects pass unchanged."""
    if type(value) in (str, dict, list, int, float, bool) or isinstance(value, type):
        return value
    if isinstance(value, Enum):
        return simplify(value.value)
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, list | tuple | deque):
        return list(value)
    if isinstance(value, Set):
        return sorted(value, key=lambda item: item if isinstance(item, str) else serialise(item))
    if type(value).__name__ in ("NAType", "NaTType"):  # pandas, which may not be installed
        return None
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, np.datetime64 | np.timedelta64):
        return None if np.isnat(value) else str(value)
    if isinstance(value, Decimal | Fraction | UUID | PurePath | datetime.timedelta):
        return str(value)
    if isinstance(value, np.floating):
        return float(str(value))  # float32(0.1) means 0.1, not 0.10000000149
    if isinstance(value, np.ndarray) and value.ndim:
        return list(value[: MAX_CHARACTERS + 1])
    if hasattr(value, "tolist"):
        return value.tolist()
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if hasattr(value, "model_dump"):
        try:
            return value.model_dump()
        except (ValueError, RecursionError) as error:
            raise TooLargeError(TOO_DEEP) from error
    return value


def serialise(value: Any) -> str:
    """JSON with sorted keys, non-ASCII kept and default separators."""
    if type(value) is dict and len(value) == 1:  # The usual reference, as in {"answer": "Oslo"}.
        [(key, text)] = value.items()
        if type(key) is type(text) is str and len(key) + len(text) < MAX_CHARACTERS // 8:
            return f"{{{encode_basestring(key)}: {encode_basestring(text)}}}"
    if is_small_json(value):
        return plain_json(value)
    pieces, length = [], 0
    # Counting as we go refuses a huge value before it is built.
    for piece in _pieces(value, depth=0):
        length += len(piece)
        if length > MAX_CHARACTERS:
            raise TooLargeError(TOO_LONG)
        pieces.append(piece)
    return "".join(pieces)


def is_small_json(value: Any) -> bool:
    """Whether a value has JSON's own types alone and is far within the limits, as most are."""
    room = MAX_CHARACTERS // 6  # Escaping makes a character six at most.
    level, keys = [value], list[Any]()
    for _ in range(MAX_DEPTH):
        below: list[Any] = []
        for each in level:
            kind = type(each)
            if kind is str:
                room -= len(each)
            elif kind is dict or kind is list:
                room -= 6 * len(each)
                if room < 0:
                    return False
                if kind is dict:
                    keys += each
                    below += each.values()
                else:
                    below += each
            elif kind is float or kind is int:
                if not abs(each) < 1e18:  # NaN fails the comparison too.
                    return False
            elif not (each is None or kind is bool):
                return False
        if not (level := below):
            return countOf(map(type, keys), str) == len(keys) and room >= sum(map(len, keys))
    return False


def _pieces(value: Any, depth: int) -> Iterator[str]:
    value = simplify(value)
    if not isinstance(value, dict | list):
        yield _scalar(value)
    elif depth == MAX_DEPTH:
        raise TooLargeError(TOO_DEEP)
    elif isinstance(value, list):
        yield "["
        for index, item in enumerate(value):
            if index:
                yield ", "
            yield from _pieces(item, depth + 1)
        yield "]"
    else:
        yield "{"
        for index, key in enumerate(sorted(value, key=_key_text)):
            yield f"{', ' if index else ''}{_scalar(_key_text(key))}: "
            yield from _pieces(value[key], depth + 1)
        yield "}"


def _key_text(key: Any) -> str:
    key = simplify(key)
    return key if isinstance(key, str) else serialise(key)


def _scalar(value: Any) -> str:
    if isinstance(value, bytes | bytearray | memoryview):
        raise InputError("Bytes are not text. Decode them first, as in value.decode('utf-8').")
    try:
        return plain_json(value)
    except (TypeError, ValueError):
        raise InputError(
            f"A value of type {type(value).__name__} cannot be turned into text. Convert it "
            "first, or pass a function that does as output_key or reference_key."
        ) from None
