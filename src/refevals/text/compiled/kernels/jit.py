"""Compiling a kernel, with numba's cache on disk where that works."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Annotated, Any, TypeVar, cast, get_type_hints

import numba
from numpy.typing import NDArray

from refevals._errors import warn

_Function = TypeVar("_Function", bound=Callable[..., Any])

# A kernel's parameters have these annotations, from which it is compiled.
Number = Annotated[int, numba.int64]
Offsets = Annotated[NDArray[Any], numba.int64[::1]]
Symbols = Annotated[NDArray[Any], numba.uint32[::1]]
CodePoints = Annotated[NDArray[Any], numba.types.Array(numba.uint32, 1, "C", readonly=True)]
Array = NDArray[Any]


def kernel(function: _Function) -> _Function:
    """Compile a function that Python calls. It releases the GIL, so threads can share the work."""
    hints = get_type_hints(function, include_extras=True)
    types = tuple(hint.__metadata__[0] for name, hint in hints.items() if name != "return")
    options = {"nogil": True, "no_cfunc_wrapper": True, "error_model": "numpy"}
    try:
        return cast(_Function, numba.njit(types, cache=True, **options)(function))
    except Exception:  # Reading a damaged file can raise anything.
        compiled = numba.njit(types, **options)(function)
    _warn_of_the_cache()
    with suppress(Exception):  # This empties a damaged cache, so that the next run can fill it.
        numba.njit(cache=True)(function).recompile()
    return cast(_Function, compiled)


def helper(function: _Function) -> _Function:
    """Mark a function that only kernels call. It is compiled and cached as a part of them."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "error_model": "numpy"}
    # Without numba's runtime it cannot make arrays, and spends no time on counting references.
    return cast(_Function, numba.njit(forceinline=True, _nrt=False, **options)(function))


def inlined(function: _Function) -> _Function:
    """Mark a large helper that is called in one place. This saves optimising it twice."""
    return cast(_Function, numba.njit(inline="always")(function))


@cache
def _warn_of_the_cache() -> None:
    warn(
        "numba's cache cannot be read or written, so the fast path was compiled afresh, which "
        "takes a few seconds. If this happens again, set NUMBA_CACHE_DIR to a folder that can be "
        "written and has free space."
    )
