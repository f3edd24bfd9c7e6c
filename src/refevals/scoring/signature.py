"""Signatures: one line that is equal wherever scores are comparable.

A signature is `chrf|beta:2|refevals:0.2.0`. If a user's function took part, `|code:1a2b3c4d`
follows. A difference before the version refuses a comparison; one after it is only noted.
"""

import dis
import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from functools import partial
from types import CellType, CodeType, FunctionType, MethodType
from typing import Any

from refevals._version import __version__
from refevals.models.address import read_address
from refevals.scoring.registry import member_of

_VERSION_MARK = "|refevals:"
_CODE_MARK = "|code:"
# The first release showed an address whole, any key included: "|base_url:http://host/sk-abc/v1".
_ADDRESS = re.compile(r"(?<=\|base_url:)https?://[^|]+")
# answer_match's weights, as in "|weights:1a2b3c4d", come with a release. No option changes them.
_SHIPPED_WEIGHTS = re.compile(r"\A(answer_match\b.*?)(\|weights:[\da-f]{8})\b")
_DEEPEST_FUNCTION = 5


def sign(name: str, options: Mapping[str, Any]) -> str:
    settings = "".join(f"|{name}:{_spell_option(name, value)}" for name, value in options.items())
    signature = f"{name}{settings}{_VERSION_MARK}{__version__}"
    functions = [value for value in options.values() if callable(value)]
    return with_code(signature, *functions) if functions else signature


def with_code(signature: str, *functions: Any) -> str:
    """The signature, with a digest of what these functions do."""
    facts = [fact for function in functions for fact in _facts(function, _DEEPEST_FUNCTION)]
    return signature.partition(_CODE_MARK)[0] + _CODE_MARK + _digest(facts)[:8]


def without_version(signature: str) -> str:
    """The name and the options alone."""
    options = _SHIPPED_WEIGHTS.sub(r"\1", signature.partition(_VERSION_MARK)[0])
    return _ADDRESS.sub(lambda found: read_address(found[0]).shown, options)


def version_of(signature: str) -> str:
    """The release, with the version of any weights that came with it."""
    weights = _SHIPPED_WEIGHTS.match(signature)
    release = signature.partition(_VERSION_MARK)[2].partition(_CODE_MARK)[0]
    return release + weights[2] if weights else release


def code_of(signature: str) -> str:
    """Empty if no function took part, or if the first release made the signature."""
    return signature.partition(_CODE_MARK)[2]


def _spell_option(name: str, value: Any) -> str:
    """A user's `def light(text)` must not pass for normalize="light"."""
    return _spell(value) + ("()" if name == "normalize" and callable(value) else "")


def _spell(value: Any) -> str:
    if isinstance(value, float):
        return str(float(value)).removesuffix(".0")
    if isinstance(value, set | frozenset):
        value = sorted(value, key=str)
    if isinstance(value, list | tuple):
        return f"{len(value)}#{_digest(value)[:12]}"
    if isinstance(value, partial):
        return _spell(value.func) + _spell([*value.args, value.keywords])
    if callable(value) or " at 0x" in str(value):
        return str(getattr(value, "__qualname__", type(value).__qualname__))
    return str(value)


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, default=_spell).encode()).hexdigest()


def _facts(value: Any, depth: int) -> Iterator[Any]:
    """What decides how a function behaves: its code, and settings such as a judge's prompt.

    Lists, dicts and counters are left out, since they are often a log that grows with each call.
    A checkpoint's fingerprint takes them in, because there a missed change would be a wrong score.
    """
    if value is None or isinstance(value, str | int | float):
        yield value
    elif depth == 0:
        return
    elif member := member_of(value):
        yield without_version(member.spec.signature)
    elif isinstance(value, FunctionType | MethodType | partial | tuple):
        if isinstance(value, FunctionType):
            yield from _instructions(value.__code__)
        for part in _parts(value):
            yield from _facts(part, depth - 1)
    elif not isinstance(value, list | dict | set | type):
        # An object, such as a judge of the user's own class or the chat model inside a judge.
        settings = getattr(value, "__dict__", {}).values()
        yield from (each for each in settings if isinstance(each, str | float))
        if callable(value):
            yield from _facts(type(value).__call__, depth - 1)


def _parts(value: Any) -> Iterator[Any]:
    if isinstance(value, tuple):
        yield from value
    elif isinstance(value, partial):
        yield from (value.func, *value.args, *value.keywords.values())
    elif isinstance(value, MethodType):
        yield from (value.__func__, value.__self__)
    else:
        yield from (*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values())
        yield from _outer_values(value)


def _outer_values(function: Any) -> Iterator[Any]:
    """The variables around a function that it reads and does not change."""
    code = function.__code__
    steps = dis.get_instructions(code)
    changed = {step.argval for step in steps if step.opname in ("STORE_DEREF", "STORE_GLOBAL")}
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        if name not in changed and cell != CellType():  # An empty cell has no contents to read.
            yield cell.cell_contents
    for name in code.co_names:
        value = function.__globals__.get(name)
        is_nearby = isinstance(value, FunctionType) and value.__module__ == function.__module__
        if name not in changed and (is_nearby or isinstance(value, str | float)):
            yield value


def _instructions(code: CodeType) -> Iterator[Any]:
    """Without file names and line numbers, so that moving a function does not change it."""
    yield from (code.co_code.hex(), code.co_names)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)
        else:
            yield constant
