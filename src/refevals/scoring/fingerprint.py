"""A digest of all that decides a member's results, which is the same in the next process.

A checkpoint's results are reused only for the same fingerprint. In doubt we take too much into it:
that costs calls, where too little would give another judge's scores.
"""

import re
import sys
import sysconfig
from argparse import Namespace
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from functools import cached_property, partial
from hashlib import sha256
from types import CellType, CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any
from uuid import uuid4

import numpy as np

from refevals.data.serialise import simplify
from refevals.scoring.registry import member_of

# Settings that change no result, such as "openai_api_key" or "request_timeout". One must be able
# to mend them and resume.
_HARMLESS_SETTING = re.compile(
    r"((api_?|access_)key|client_secret|(access|auth|ad|api|hf)_token|timeout|retries|max_wait"
    r"|concurrency|batch_size|^cache|^device)$",
    re.IGNORECASE,
)
_INSTALLED = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
_DEEPEST = 60


def fingerprint(value: Any) -> str:
    digest = sha256()
    seen: dict[int, Any] = {}

    def visit(value: Any, depth: int) -> None:
        if value is None or isinstance(value, str | bytes | int | float):
            digest.update(f"{value!a},".encode())
        elif id(value) not in seen and depth < _DEEPEST:
            if not isinstance(value, tuple):  # Equal tuples may or may not be one object.
                seen[id(value)] = value
            digest.update(b"(")
            for part in _parts(member_of(value) or value):
                visit(part, depth + 1)
            digest.update(b")")

    try:
        visit(value, 0)
    except Exception:  # Looking at an object can run its code. What we cannot read counts as new.
        return uuid4().hex
    return digest.hexdigest()


def _parts(value: Any) -> Iterator[Any]:
    if isinstance(value, Mapping):
        yield from _settings(value)
    elif isinstance(value, list | tuple):
        yield from list(value)
    elif isinstance(value, set | frozenset):
        yield from sorted(map(fingerprint, value))
    elif isinstance(value, CodeType):  # Without line numbers, so that a function may be moved.
        yield from (value.co_code, value.co_names, value.co_consts)
    elif isinstance(value, FunctionType):
        yield from (value.__code__, value.__defaults__, value.__kwdefaults__, _outer_values(value))
    elif isinstance(value, MethodType):
        yield from (value.__func__, value.__self__)
    elif isinstance(value, partial):
        yield from (value.func, value.args, value.keywords)
    elif isinstance(value, type):
        yield value.__qualname__
        yield from (vars(base) for base in value.__mro__ if _is_users(base.__module__))
    elif isinstance(value, np.ndarray) and not value.dtype.hasobject:
        yield from (value.shape, sha256(value.tobytes()).hexdigest())
    elif isinstance(value, re.Pattern):
        yield from (value.pattern, value.flags)
    else:
        yield from _object_parts(value)


def _settings(values: Mapping[Any, Any]) -> Iterator[Any]:
    for name, value in list(values.items()):
        is_harmless = isinstance(name, str) and _HARMLESS_SETTING.search(name)
        # What Python adds to a class, such as __firstlineno__, says nothing of what it does.
        is_pythons = str(name).startswith("__") and not isinstance(value, FunctionType)
        if not (is_harmless or is_pythons):
            yield from (name, value)


def _object_parts(value: Any) -> Iterator[Any]:
    kind = type(value)
    yield kind
    held = _attributes(value)
    holds_settings = isinstance(value, SimpleNamespace | Namespace) or hasattr(kind, "model_fields")
    if holds_settings or is_dataclass(value) or _is_users(kind.__module__):
        yield held
    elif kind.__name__ == "DataFrame" and kind.__module__.startswith("pandas"):
        yield value.to_csv()
    elif (plain := simplify(value)) is not value:  # Such as a path or an array.
        yield plain
    else:
        # A library's object, such as a client, is mostly sockets and locks.
        yield {n: each for n, each in held.items() if n[0] != "_" and _is_plain(each)}
        # The function behind a decorator, a property or a static method; a pipeline's model.
        yield [getattr(value, name, None) for name in ("__wrapped__", "fget", "__func__", "model")]
        yield str(getattr(value, "base_url", "")), getattr(value, "__name__", None)


def _attributes(value: Any) -> dict[str, Any]:
    """Without those that are worked out from the others."""
    kind = type(value)
    if is_dataclass(value) and not _is_users(kind.__module__):
        return {each.name: getattr(value, each.name) for each in fields(value) if each.init}
    slots = (name for base in kind.__mro__ for name in getattr(base, "__slots__", ()))
    held = {name: getattr(value, name, None) for name in slots} | getattr(value, "__dict__", {})
    return {
        name: each
        for name, each in held.items()
        if not isinstance(getattr(kind, name, None), cached_property)
    }


def _is_plain(value: Any) -> bool:
    items = value if isinstance(value, list | tuple) else [value]
    return all(isinstance(item, str | int | float) for item in items)


def _outer_values(function: FunctionType) -> dict[str, Any]:
    """The variables outside a function that it uses, such as a prompt or another function."""
    code = function.__code__
    cells = zip(code.co_freevars, function.__closure__ or (), strict=True)
    values = {name: cell.cell_contents for name, cell in cells if cell != CellType()}
    if (function.__module__ or "").startswith("openevals.") and values.get("model"):
        # At its first call it changes both: it makes a chat model, or takes the prefix off.
        values["model"] = values["model"].removeprefix("openai:")
        values["judge"] = values.get("judge") if hasattr(values.get("judge"), "chat") else None
    if not _is_users(function.__globals__.get("__name__", "")):
        return values  # A library's globals are its own machinery.
    names = _names(code)
    for name in sorted(names & function.__globals__.keys()):
        value = values[name] = function.__globals__[name]
        if isinstance(value, ModuleType):
            held = vars(value) if _is_users(value.__name__) else {}
            values[name] = {each: held[each] for each in sorted(names & held.keys())}
    return values


def _names(code: CodeType) -> set[str]:
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    return set(code.co_names).union(*map(_names, inner))


def _is_users(module: str) -> bool:
    """Whether it is neither Python's, nor ours, nor installed."""
    if module.partition(".")[0] in ("refevals", *sys.stdlib_module_names):
        return False
    file = getattr(sys.modules.get(module), "__file__", None) or ""
    return not file.startswith(_INSTALLED) and "site-packages" not in file
