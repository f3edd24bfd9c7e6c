"""Looking into an SDK's object and into its dict alike, so that the two always read the same."""

import re
from collections.abc import Iterable, Sequence
from enum import Enum
from functools import cache, lru_cache
from typing import Any

from refevals.data.serialise import simplify
from refevals.data.shapes import Marks

Fields = dict[str, Any]

_CAPITAL = re.compile(r"(?<=[a-z])(?=[A-Z])")  # The U of "toolUse".
# An object of a user's own class may keep these as properties.
_PROPERTIES = "role", "type", "content", "tool_calls", "message", "messages", "choices"


def fields_of(value: Any) -> Fields | None:
    """A dict's items or an object's fields, in snake case. None for a text, a number or a list.

    A Pydantic object is not dumped, because LangChain's lose their tool calls that way.
    """
    if type(value) is not dict:
        value = _as_dict(value)
        if value is None:
            return None
    if "lc" in value and isinstance(kwargs := value.get("kwargs"), dict):  # From LangChain's dumpd.
        path = value.get("id")
        value = {"type": path[-1] if isinstance(path, list) and path else None} | kwargs
    elif len(value) == 2 and isinstance(data := value.get("data"), dict) and "content" in data:
        value = data | {"type": value["type"]} if "type" in value else value  # message_to_dict.
    return dict(zip(map(snake_case, value), value.values(), strict=True))


def _as_dict(value: Any) -> dict[Any, Any] | None:
    if value is None or isinstance(value, str | int | float | list | tuple | type):
        return None
    if hasattr(type(value), "model_fields"):
        return {**vars(value), **(getattr(value, "model_extra", None) or {})}
    plain = simplify(value)
    if isinstance(plain, dict):
        return plain
    if plain is not value:
        return None
    properties = {name: getattr(value, name) for name in _PROPERTIES if hasattr(value, name)}
    return {**getattr(value, "__dict__", {}), **properties} or None


@lru_cache(maxsize=4096)
def snake_case(key: Any) -> str:
    is_camel = isinstance(key, str) and key[:1].islower()
    return _CAPITAL.sub("_", key).lower() if is_camel else str(key)


def at(value: Any, path: str | None) -> Any:
    """What is at a path, or None. A dict is taken to be from `fields_of`."""
    if not path:
        return None
    steps = steps_of(path)
    if type(value) is dict and value.get(steps[0]) is None and steps[0] != "*":
        return None  # Most paths lead nowhere, so this is told first.
    return _follow(value, steps)


def first_at(value: Any, paths: Iterable[str]) -> Any:
    for path in paths:
        if (found := at(value, path)) is not None:
            return found
    return None


@cache
def steps_of(path: str) -> tuple[str, ...]:
    return tuple(path.split("."))


def is_position(step: str) -> bool:
    return step.removeprefix("-").isdigit()


def _follow(value: Any, steps: Sequence[str], *, has_fields: bool = True) -> Any:
    for taken, step in enumerate(steps, 1):
        if isinstance(value, list | tuple):
            if step == "*":
                return [_follow(item, steps[taken:], has_fields=False) for item in value]
            is_there = is_position(step) and -len(value) <= int(step) < len(value)
            value = value[int(step)] if is_there else None
        else:
            fields = value if has_fields else fields_of(value)
            if not fields:
                return None
            value = list(fields.values()) if step == "*" else fields.get(step)
        has_fields = False
    return value.value if isinstance(value, Enum) else value


def fits(value: Any, marks: Marks) -> bool:
    """Texts are compared without their case, and the type `dict` stands for objects too."""
    for path, wanted in marks.items():
        found = at(value, path)
        if found is None:
            return False
        if isinstance(wanted, set):
            if not isinstance(found, str | bool):
                return False
            is_right = (found.lower() if isinstance(found, str) else found) in wanted
        else:
            is_right = isinstance(found, wanted) or (wanted is dict and bool(fields_of(found)))
        if not is_right:
            return False
    return True


def present(fields: Fields) -> set[str]:
    """The keys that hold something. LangSmith stores an object without the others."""
    return {key for key, value in fields.items() if value is not None}


def field(value: Any, name: str) -> Any:
    """A dict's item or an object's attribute."""
    return value.get(name) if isinstance(value, dict) else getattr(value, name, None)
