"""A structure as dicts, lists and scalars alone, within the size limits."""

import json
from collections.abc import Iterator
from typing import Any

from refevals.data.serialise import (
    MAX_CHARACTERS,
    MAX_DEPTH,
    TOO_DEEP,
    TooLargeError,
    is_small_json,
    serialise,
    simplify,
)

TOO_BIG = (
    f"The value is longer than the limit of {MAX_CHARACTERS:,} characters of JSON. "
    "Score it in parts, or select less with output_key or reference_key."
)


def as_plain(value: Any) -> Any:
    """Keys become text, and NaN becomes None, since pandas marks an empty cell with it."""
    if is_small_json(value):
        return value
    room = MAX_CHARACTERS + 2  # A bare text is measured as it is written, without quotes.

    def convert(value: Any, depth: int) -> Any:
        nonlocal room
        value = simplify(value)
        # Each value takes two characters at least. Counting refuses a huge one before it is built.
        room -= len(value) + 2 if isinstance(value, str) else 2
        if room < 0:
            raise TooLargeError(TOO_BIG)
        if not isinstance(value, dict | list):
            return _scalar(value)
        if depth == MAX_DEPTH:
            raise TooLargeError(TOO_DEEP)
        if isinstance(value, list):
            return [convert(item, depth + 1) for item in value]
        return {as_key(key): convert(item, depth + 1) for key, item in value.items()}

    plain = convert(value, 0)
    if (
        isinstance(plain, dict | list)
        and len(json.dumps(plain, ensure_ascii=False)) > MAX_CHARACTERS
    ):
        raise TooLargeError(TOO_BIG)
    return plain


def _scalar(value: Any) -> Any:
    if value is None or isinstance(value, str | int | float):
        return value if value == value else None
    return json.loads(serialise(value))  # It says what to do about bytes and unknown objects.


def as_key(value: Any) -> str:
    """A key or an id as text. A column with a gap makes floats of whole numbers, so 7.0 is "7"."""
    if type(value) is str:
        return value
    value = simplify(value)
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return value if isinstance(value, str) else serialise(value)


def join_path(path: str, key: str) -> str:
    return f"{path}.{key}" if path else key


def leaves(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """Each scalar of a plain value, with its dotted path. List positions are no part of a path."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from leaves(item, join_path(path, key))
    elif isinstance(value, list):
        for item in value:
            yield from leaves(item, path)
    elif value is not None:
        yield path, value
