"""Finding what a user has put inside a library's object, such as a template or a chain."""

import gc
import io
import sqlite3
from collections import deque
from collections.abc import Iterator
from functools import partial
from types import BuiltinMethodType, FrameType, FunctionType, MethodType, ModuleType
from typing import Any

from refevals.running.dependencies.bytecode import is_users
from refevals.running.dependencies.harmless import is_a_harmless_setting, is_harmless

_LEVELS = 4
_MOST_VALUES = 20_000


def is_a_source(value: Any) -> bool:
    """Whether it reads from elsewhere, as an open file or a database does."""
    if isinstance(value, io.IOBase) and not isinstance(value, io.StringIO):
        return not value.closed and value.readable()
    return isinstance(value, sqlite3.Connection | sqlite3.Cursor)


def is_a_template(value: Any) -> bool:
    """jinja2 keeps a template only as the code that it was compiled to."""
    return isinstance(getattr(value, "__dict__", {}).get("root_render_func"), FunctionType)


def users_things_in(holder: Any) -> Iterator[Any]:
    """The user's functions and objects, and prose. The rest is the library's own state, such as
    sockets, clocks and ids, which would differ in the next process."""
    if isinstance(holder, io.StringIO):
        yield holder.getvalue()
    seen = {id(holder)}
    waiting = deque((each, 1) for each in _children(holder, is_outermost=True))
    while waiting and len(seen) < _MOST_VALUES:
        value, level = waiting.popleft()
        if _is_users_thing(value):
            yield value
        elif id(value) not in seen and level < _LEVELS and not isinstance(value, str | int | float):
            seen.add(id(value))
            waiting += ((each, level + 1) for each in _children(value))


def _is_users_thing(value: Any) -> bool:
    if isinstance(value, str):
        return " " in value or "{" in value or "\n" in value or not value.isascii()
    if isinstance(value, FunctionType):
        return is_users(value.__globals__.get("__name__"))
    if isinstance(value, MethodType):
        return _is_users_thing(value.__func__) or is_a_template(value.__self__)
    if isinstance(value, BuiltinMethodType):
        return isinstance(value.__self__, str)
    if isinstance(value, partial):
        return any(map(_is_users_thing, (value.func, *value.args, *value.keywords.values())))
    return is_a_template(value) or is_a_source(value) or is_users(type(value).__module__)


def _children(value: Any, *, is_outermost: bool = False) -> list[Any]:
    if isinstance(value, type | ModuleType | FrameType | FunctionType | set | frozenset):
        return []
    if hasattr(type(value), "base_url"):  # A client, which stands for its remote model.
        return []
    held = value if isinstance(value, dict) else getattr(value, "__dict__", None)
    if not held:
        return gc.get_referents(value)  # Of a list, or of an object that is written in C.
    return [
        each
        for name, each in list(held.items())
        if not (is_a_harmless_setting(str(name)) or is_harmless(str(name), each))
        and not (is_outermost and (str(name).startswith("__") or is_shown(name, each)))
    ]


def is_shown(name: str, value: Any) -> bool:
    """Whether an attribute is a public setting."""
    items = value if isinstance(value, list | tuple) else [value]
    return name[0] != "_" and all(isinstance(item, str | int | float) for item in items)
