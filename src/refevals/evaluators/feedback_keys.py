"""Telling LangSmith which keys an evaluator sends.

LangSmith has no setting for this. It looks for literal keys in the evaluator's source text, and
ours, which are known only at run time, are not there. So an evaluator gets a twin, whose source is
a few lines that list them. `inspect.getsource` reaches the twin through `__wrapped__`.
"""

import linecache
from collections.abc import Sequence
from types import FunctionType
from typing import Any


def declare_keys(function: Any, keys: Sequence[str]) -> None:
    results = [{"key": key} for key in keys]
    lines = ["def evaluator():\n", f"    return {{'results': {results!r}}}\n"]
    filename = f"<refevals evaluator of {list(keys)!r}>"
    linecache.cache[filename] = (0, None, lines, filename)
    # The twin runs the same code, for tools that call what they unwrap.
    code = function.__code__.replace(co_filename=filename, co_firstlineno=1)
    twin = FunctionType(code, function.__globals__, closure=function.__closure__)
    twin.__kwdefaults__, twin.__annotations__ = function.__kwdefaults__, function.__annotations__
    function.__wrapped__ = twin
