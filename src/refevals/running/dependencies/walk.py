"""A digest of what decides a function's results, which is the same in the next process.

Checkpoints keep verdicts under such digests. So the parts of a value keep their order, and a new
part is added only where there is something to say: anything else would lose what users have stored.
"""

import os
import re
from argparse import Namespace
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields, is_dataclass
from enum import Enum, auto
from functools import cached_property, partial
from hashlib import sha256
from types import (
    BuiltinMethodType,
    CellType,
    CodeType,
    FunctionType,
    MethodType,
    MethodWrapperType,
    ModuleType,
    SimpleNamespace,
)
from typing import Any, NamedTuple

import numpy as np

from refevals._secrets import looks_secret
from refevals.running.dependencies.bytecode import is_users, uses_of
from refevals.running.dependencies.harmless import is_a_harmless_setting, is_harmless
from refevals.running.dependencies.library_objects import is_a_template, is_shown, users_things_in
from refevals.running.dependencies.unseen import Unseen

_Convert = Callable[[Any], Any]

_DEEPEST = 60


class Purpose(Enum):
    CHECKPOINT = auto()
    """In doubt it takes too much: that costs calls, where too little gives another's scores."""
    OLD_CHECKPOINT = auto()
    """Release 0.2 took in keys, headers and progress bars too. Its verdicts are found by this."""
    SIGNATURE = auto()
    """Without the user's lists, dicts and counters, which are often a log that grows."""


class Fingerprint(NamedTuple):
    digest: str
    unseen: str | None
    """What it also depends on, if that cannot be seen, as in "imports prompts as it runs"."""


def walk(value: Any, purpose: Purpose, stand_in: _Convert, simplify: _Convert) -> Fingerprint:
    """`stand_in` gives what counts in place of any value, or None. `simplify` gives the plain form
    of a library's object, such as a path, or else the object itself."""
    walker = _Walker(purpose, stand_in, simplify, Unseen())
    digest = walker.digest(value)
    return Fingerprint(digest, walker.unseen.reason() if purpose is Purpose.CHECKPOINT else None)


class _Walker:
    def __init__(
        self, purpose: Purpose, stand_in: _Convert, simplify: _Convert, unseen: Unseen
    ) -> None:
        self._purpose, self._stand_in, self.unseen = purpose, stand_in, unseen
        self._simplify = simplify
        self._hash = sha256()
        self._seen: dict[int, Any] = {}

    def digest(self, value: Any, depth: int = 0) -> str:
        self._visit(value, depth)
        return self._hash.hexdigest()

    def _visit(self, value: Any, depth: int) -> None:
        if value is None or isinstance(value, str | bytes | int | float):
            is_a_key = isinstance(value, str) and looks_secret(value)
            counts = not is_a_key or self._purpose is Purpose.OLD_CHECKPOINT
            self._hash.update(f"{value if counts else None!a},".encode())
        elif depth >= _DEEPEST:
            self.unseen.note("uses values that are nested too deeply")
        elif id(value) not in self._seen:
            if not isinstance(value, tuple):  # Equal tuples may or may not be one object.
                self._seen[id(value)] = value
            self._hash.update(b"(")
            try:
                for part in self._parts(self._stand_in(value) or value, depth):
                    self._visit(part, depth + 1)
            except Exception:  # Looking at an object can run its code.
                self.unseen.note(f"uses a {type(value).__name__} that cannot be inspected")
            self._hash.update(b")")

    def _parts(self, value: Any, depth: int) -> Iterator[Any]:
        if isinstance(value, str):  # A stand-in.
            yield value
        elif value is os.environ:
            self.unseen.note("reads the environment as it runs")
        elif isinstance(value, Mapping):
            yield from self._settings(value)
        elif isinstance(value, list):
            yield from list(value)
        elif isinstance(value, tuple):
            yield from (item for item in value if self._lasts(item))
        elif isinstance(value, set | frozenset):
            alone = partial(_Walker, self._purpose, self._stand_in, self._simplify, self.unseen)
            yield from sorted(alone().digest(item, depth + 1) for item in value)
        elif isinstance(value, CodeType):  # Without line numbers, so that a function may be moved.
            yield from (value.co_code, value.co_names, value.co_consts)
        elif isinstance(value, FunctionType):
            yield from (value.__code__, value.__defaults__)
            yield value.__kwdefaults__ and self._lasting(value.__kwdefaults__)
            yield self._outer_values(value)
        elif isinstance(value, MethodType):
            self.unseen.note_value(value)
            yield from (value.__func__, value.__self__)
        elif isinstance(value, partial):
            yield from (value.func, value.args, self._lasting(value.keywords))
        elif isinstance(value, type):
            yield value.__qualname__
            yield from self._class_parts(value)
        elif isinstance(value, np.ndarray) and not value.dtype.hasobject:
            yield from (value.shape, sha256(value.tobytes()).hexdigest())
        elif isinstance(value, re.Pattern):
            yield from (value.pattern, value.flags)
        else:
            yield from self._object_parts(value)

    def _settings(self, values: Mapping[Any, Any]) -> Iterator[Any]:
        for name, value in list(values.items()):
            is_named = isinstance(name, str)
            # What Python adds to a class, such as __firstlineno__, says nothing of what it does.
            is_pythons = str(name).startswith("__") and not isinstance(value, FunctionType)
            if name in ("__pydantic_private__", "__pydantic_extra__"):
                yield from users_things_in([value])
            elif not (is_pythons or (is_named and is_a_harmless_setting(name))):
                counts = self._purpose is Purpose.OLD_CHECKPOINT or not is_harmless(
                    str(name), value
                )
                yield from (name, value if counts else None)

    def _class_parts(self, kind: type) -> Iterator[Any]:
        for base in kind.__mro__:
            if is_users(base.__module__):
                self.unseen.note_class(base)
                yield self._lasting(vars(base))

    def _object_parts(self, value: Any) -> Iterator[Any]:
        kind = type(value)
        self.unseen.note_value(value)
        yield kind
        held = _attributes(value)
        is_a_namespace = isinstance(value, SimpleNamespace | Namespace)
        if is_a_namespace or is_users(kind.__module__):
            yield self._lasting(held, has_counters=not is_dataclass(value))
        elif hasattr(kind, "model_fields") or is_dataclass(value):
            yield held
        elif _is_a_frame(value):
            yield value.to_csv()
        elif (plain := self._simplify(value)) is not value:  # Such as a path or an array.
            yield plain
        else:
            yield from self._library_parts(value, held)

    def _library_parts(self, value: Any, held: dict[str, Any]) -> Iterator[Any]:
        """A library's object, such as a client, is mostly sockets and locks."""
        shown = {name: each for name, each in held.items() if is_shown(name, each)}
        yield self._lasting(shown, has_counters=True)
        # The function behind a decorator, a property or a static method; a pipeline's model.
        behind = [
            getattr(value, name, None) for name in ("__wrapped__", "fget", "__func__", "model")
        ]
        yield behind
        yield str(getattr(value, "base_url", "")), getattr(value, "__name__", None)
        if isinstance(value, BuiltinMethodType | MethodWrapperType):  # As `PROMPT.format` is.
            if not isinstance(value.__self__, ModuleType | type | None):
                yield [value.__self__]
        elif isinstance(value, ModuleType):
            if is_users(value.__name__):
                yield self._lasting(vars(value))
        elif is_a_template(value):
            for function in value.root_render_func, *value.blocks.values():
                self.unseen.note_template(function)
                yield function.__code__
            yield list(users_things_in([dict(value.globals), value.environment.filters]))
        elif not any(behind[:3]):
            yield from users_things_in(value)

    def _outer_values(self, function: FunctionType) -> Mapping[str, Any]:
        """The variables outside a function that it uses, such as a prompt or another function."""
        code, outside = function.__code__, function.__globals__
        cells = zip(code.co_freevars, function.__closure__ or (), strict=True)
        values = {name: cell.cell_contents for name, cell in cells if cell != CellType()}
        if (function.__module__ or "").startswith("openevals.") and values.get("model"):
            # At its first call it changes both: it makes a chat model, or takes the prefix off.
            values["model"] = values["model"].removeprefix("openai:")
            values["judge"] = values.get("judge") if hasattr(values.get("judge"), "chat") else None
        if not is_users(outside.get("__name__")):
            self.unseen.note_library_function(function)
            return values  # A library's globals are its own machinery.
        uses = uses_of(code)
        for name in sorted(uses.names & outside.keys()):
            value = values[name] = outside[name]
            if value is os.environ:  # The variables that it reads follow.
                values[name] = None
            elif isinstance(value, ModuleType) and not is_users(value.__name__):
                values[name] = {}
            elif isinstance(value, ModuleType) and name not in uses.whole_globals:
                held = vars(value)
                values[name] = {each: held[each] for each in sorted(uses.names & held.keys())}
        self.unseen.note_function(function, values)
        if self._purpose is Purpose.SIGNATURE:
            return self._lasting({n: each for n, each in values.items() if n not in uses.assigned})
        for name in sorted(filter(None, uses.environment)):
            if not is_harmless(name, setting := os.environ.get(name)):
                values[f"${name}"] = setting
        return values

    def _lasting(self, values: Mapping[str, Any], has_counters: bool = False) -> Mapping[str, Any]:
        if self._purpose is not Purpose.SIGNATURE:
            return values
        steady = {n: each for n, each in values.items() if not (has_counters and type(each) is int)}
        return {name: each for name, each in steady.items() if self._lasts(each)}

    def _lasts(self, value: Any) -> bool:
        may_grow = isinstance(value, list | dict | set | deque | np.ndarray) or _is_a_frame(value)
        return not may_grow or self._purpose is not Purpose.SIGNATURE


def _is_a_frame(value: Any) -> bool:
    return type(value).__name__ == "DataFrame" and type(value).__module__.startswith("pandas")


def _attributes(value: Any) -> dict[str, Any]:
    """Without those that are worked out from the others."""
    kind = type(value)
    if is_dataclass(value) and not is_users(kind.__module__):
        return {each.name: getattr(value, each.name) for each in fields(value) if each.init}
    slots = (name for base in kind.__mro__ for name in getattr(base, "__slots__", ()))
    held = {name: getattr(value, name, None) for name in slots} | getattr(value, "__dict__", {})
    return {
        name: each
        for name, each in held.items()
        if not isinstance(getattr(kind, name, None), cached_property)
    }
