"""Whether a function depends on something that no walk can see, such as a file that it reads."""

import os
from collections.abc import Iterator, Mapping
from pathlib import PurePath
from types import FunctionType, MethodType
from typing import Any

from refevals.running.dependencies.bytecode import (
    Uses,
    imports_users,
    is_a_fetch,
    is_users,
    uses_of,
)
from refevals.running.dependencies.library_objects import is_a_source

_CALLED_BY_US = "embed_query", "aembed_query"
_NOT_PROMPTS = ".log", ".sqlite", ".db"  # A database counts if it is queried.
_CONSTRUCTORS = "__init__", "__post_init__", "__new__"


class Unseen:
    """Is told of all that a walk meets. A method counts only if some code may call it: what a
    constructor read from a file, for one, is by now an attribute that the walk has seen."""

    def __init__(self) -> None:
        self._reasons: list[str] = []
        self._functions: dict[FunctionType, Mapping[str, Any]] = {}
        self._methods: dict[FunctionType, tuple[type, str]] = {}
        self._bound: set[Any] = set()
        self._names = set(_CALLED_BY_US)

    def note(self, reason: str) -> None:
        self._reasons.append(reason)

    def note_function(self, function: FunctionType, outer_values: Mapping[str, Any]) -> None:
        self._functions[function] = dict(outer_values)

    def note_library_function(self, function: FunctionType) -> None:
        self._names.update(set(function.__code__.co_names) - {"getattr"})
        self._note_fetcher(function)

    def note_template(self, function: FunctionType) -> None:
        if any(name.endswith("_template") for name in uses_of(function.__code__).fetches):
            self.note("has a template that includes another")

    def note_class(self, kind: type) -> None:
        for name, held in vars(kind).items():
            for inside in "fget", "__func__", "func", "__wrapped__":
                held = getattr(held, inside, held)
            if isinstance(held, FunctionType):
                self._methods[held] = kind, name

    def note_value(self, value: Any) -> None:
        if isinstance(value, MethodType):
            self._bound.add(value.__func__)
        if is_a_source(value):
            self.note("reads a file or a database as it runs")
        elif callable(value):
            self._note_fetcher(value)

    def _note_fetcher(self, function: Any) -> None:
        """As in `partial(Path.read_text, path)`, where no code of the user's has the name."""
        name = getattr(function, "__name__", None)
        module = getattr(function, "__module__", None) or "builtins"
        if isinstance(name, str) and is_a_fetch(name) and not is_users(module):
            self.note(f"calls {name} as it runs")

    def reason(self) -> str | None:
        reachable = self._reachable()
        writes = any(uses_of(function.__code__).writes for function in reachable)
        found = (
            reason
            for function in reachable
            for reason in _reasons(uses_of(function.__code__), self._functions[function], writes)
        )
        return next(found, next(iter(self._reasons), None))

    def _reachable(self) -> list[FunctionType]:
        reached: dict[FunctionType, None] = {}
        names = set(self._names)
        while new := [f for f in self._functions if f not in reached and self._may_run(f, names)]:
            reached |= dict.fromkeys(new)
            names.update(*(uses_of(function.__code__).names for function in new))
        return list(reached)

    def _may_run(self, function: FunctionType, names: set[str]) -> bool:
        if function not in self._methods or function in self._bound:
            return True
        kind, name = self._methods[function]
        if name in _CONSTRUCTORS:
            return kind.__name__ in names
        overrides = any(
            name in vars(base) for base in kind.__mro__ if not is_users(base.__module__)
        )
        return name in names or "getattr" in names or name.startswith("__") or overrides


def _reasons(uses: Uses, outer_values: Mapping[str, Any], writes: bool) -> Iterator[str]:
    for name in sorted(uses.fetches):
        own = outer_values.get(name)  # The user's own `load_rubric` is looked at for itself.
        if not (isinstance(own, FunctionType) and is_users(own.__globals__.get("__name__"))):
            yield f"calls {name} as it runs"
    for name in sorted(filter(imports_users, uses.imports)):
        yield f"imports {'a module' if name == '.' else name} as it runs"
    if None in uses.environment:
        yield "reads the environment as it runs"
    if not writes:  # Or else the file may be its log.
        for value in *sorted(uses.texts), *outer_values.values():
            is_a_path = isinstance(value, str | PurePath) and not str(value).endswith(_NOT_PROMPTS)
            if is_a_path and os.path.isfile(value):
                yield f"names the file {os.path.basename(value)}"
