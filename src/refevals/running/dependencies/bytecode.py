"""What a function's code says that it uses, without running it."""

import dis
import os
import re
import sys
import sysconfig
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.util import find_spec
from types import CodeType

_INSTALLED = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
# Calls that bring in what the code itself does not hold: "read_text", "from_file", "pull_prompt".
_FETCHES = re.compile(
    r"read_\w+|load(_\w+|txt)|from_\w*(file|path)|\w+Loader|\w*ConfigParser|getline"
    r"|get_(template|data|prompt)|select_template|get_or_select_template|pull(_prompt\w*)?"
    r"|dotenv_values|import_module|__import__|run_path|exec|globals|shelve|subprocess|popen"
)
_QUERY = re.compile(r"\s*(SELECT\b.*\bFROM|select\b.*\bfrom)\b", re.DOTALL)
_LOAD_FROM_A_STREAM = "json", "yaml", "pickle", "tomllib"  # Which may be a server's reply.
_WRITES = "write", "write_text", "writelines", "dump"
_WRITING_MODE = re.compile("[wax][bt]?")
_ATTRIBUTE = "LOAD_ATTR", "LOAD_METHOD"
# The call, the look-up, or a default that is written out.
_AFTER_A_NAME = "CALL", "PRECALL", "BINARY_", "STORE_SUBSCR", "LOAD_CONST"
_PLUMBING = "PUSH_NULL", "EXTENDED_ARG"


@dataclass
class Uses:
    names: set[str] = field(default_factory=set)
    """Of globals and of attributes."""
    texts: set[str] = field(default_factory=set)
    whole_globals: set[str] = field(default_factory=set)
    """Those that are passed on, and not only asked for an attribute."""
    assigned: set[str] = field(default_factory=set)
    """Outer variables that it sets."""
    imports: set[str] = field(default_factory=set)
    """Each module's first name, or "." for a relative import."""
    environment: set[str | None] = field(default_factory=set)
    """The environment variables that it reads. None stands for a name that is computed."""
    fetches: set[str] = field(default_factory=set)
    writes: bool = False


@lru_cache(1_024)
def uses_of(code: CodeType) -> Uses:
    """With the functions that are defined inside it."""
    uses = Uses()
    for each in _nested(code):
        _read(each, uses)
    uses.fetches |= {name for name in uses.names if is_a_fetch(name) and name != "open"}
    uses.writes |= not uses.names.isdisjoint(_WRITES)
    return uses


def is_a_fetch(name: str) -> bool:
    return name == "open" or bool(_FETCHES.fullmatch(name))


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _read(code: CodeType, uses: Uses) -> None:
    steps = [step for step in dis.get_instructions(code) if step.opname not in _PLUMBING]
    uses.names.update(code.co_names)
    opened = modes = 0
    for at, step in enumerate(steps):
        action, value, following = step.opname, step.argval, steps[at + 1 : at + 3]
        if action == "LOAD_CONST" and isinstance(value, str):
            uses.texts.add(value)
            if _QUERY.match(value):
                uses.fetches.add("a database")
            modes += opened > modes and bool(_WRITING_MODE.fullmatch(value))
        elif action in ("STORE_DEREF", "STORE_GLOBAL"):
            uses.assigned.add(value)
        elif action == "IMPORT_NAME":
            uses.imports.add("." if steps[at - 2].argval else value.partition(".")[0])
        elif action in ("LOAD_GLOBAL", *_ATTRIBUTE):
            opened += value == "open"
            if value == "load" and steps[at - 1].argval not in _LOAD_FROM_A_STREAM:
                uses.fetches.add(value)
            if action == "LOAD_GLOBAL" and following[0].opname not in _ATTRIBUTE:
                uses.whole_globals.add(value)
            if value in ("environ", "getenv"):
                named = following[-1] if following[0].argval == "get" else following[0]
                uses.environment.add(_constant_name(named, steps[steps.index(named) + 1 :]))
    uses.writes |= modes > 0
    if opened > modes:  # A log that is only written decides nothing.
        uses.fetches.add("open")


def _constant_name(step: dis.Instruction, following: list[dis.Instruction]) -> str | None:
    """None for the start of a longer name, as in `"PROMPT_" + language`."""
    is_text = step.opname == "LOAD_CONST" and isinstance(step.argval, str)
    return step.argval if is_text and following[0].opname.startswith(_AFTER_A_NAME) else None


def is_users(module: str | None) -> bool:
    """Whether it is neither Python's, nor ours, nor installed."""
    if _is_builtin(module or ""):
        return False
    return not _is_installed(getattr(sys.modules.get(module or ""), "__file__", None) or "")


def imports_users(name: str) -> bool:
    """As `is_users`, for a module that may not have been imported yet."""
    if name == "." or name in sys.modules:
        return name == "." or is_users(name)
    if _is_builtin(name):
        return False
    spec = find_spec(name)  # If there is none, the function may extend sys.path first.
    places = [spec.origin or "", *(spec.submodule_search_locations or ())] if spec else []
    return not any(map(_is_installed, places))


def _is_builtin(module: str) -> bool:
    package = module.partition(".")[0]
    return package == "refevals" or package in sys.stdlib_module_names


def _is_installed(path: str) -> bool:
    return path.startswith(_INSTALLED) or f"{os.sep}site-packages{os.sep}" in path
