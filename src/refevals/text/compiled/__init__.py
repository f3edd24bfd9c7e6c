"""The fast path that the extra [fast] compiles, and when it is worth loading."""

from collections import Counter
from collections.abc import Callable
from functools import cache
from importlib import import_module
from threading import Thread
from typing import Any

# Scoring this many characters in plain Python takes about as long as loading a kernel.
BREAK_EVEN = 300_000
# A single call counts for no more than this, so that a few calls never wait for the compiler.
_MOST_OF_A_CALL = 1_000

_characters_seen: Counter[str] = Counter()
_is_usable: dict[str, bool] = {}
_loading: set[str] = set()


def repays(name: str, characters: int) -> bool:
    """Whether a batch should use a kernel. Small batches add up, as in a training loop."""
    _characters_seen[name] += characters
    return _characters_seen[name] >= BREAK_EVEN and _load(name)


def repays_a_call(name: str, characters: int) -> bool:
    """Whether a single call should. An event loop does not wait while the kernel loads."""
    _characters_seen[name] += min(characters, _MOST_OF_A_CALL)
    if _characters_seen[name] < BREAK_EVEN:
        return False
    if name in _is_usable or not _is_on_a_loop():
        return _load(name)
    if name not in _loading:
        _loading.add(name)
        Thread(target=_load, args=[name]).start()
    return False


@cache
def kernel(name: str) -> Callable[..., Any]:
    """Each kernel has a module of its name, so that only those in use are compiled."""
    function: Callable[..., Any] = getattr(import_module(f"{__name__}.kernels.{name}"), name)
    return function


def _load(name: str) -> bool:
    if name not in _is_usable:
        if has_compiler := _has_compiler():
            kernel("split")  # It makes the tokens that the others read.
            kernel(name)
        _is_usable[name] = has_compiler
    return _is_usable[name]


def _has_compiler() -> bool:
    try:
        import numba
    except ImportError:
        return False
    return not numba.config.DISABLE_JIT


def _is_on_a_loop() -> bool:
    import asyncio

    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True
