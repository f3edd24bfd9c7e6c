"""Lists and objects that a table has to store as text."""

import ast
import json
import re
import warnings
from collections.abc import Iterable
from typing import Any

from refevals.data.serialise import MAX_CHARACTERS

# Brackets that start with a quoted text, as in ['Oslo' 'Lima'] and {"city": "Oslo"}.
STRUCTURE = re.compile(r"""[\[{]\s*["'].*[\]}]""", re.DOTALL)


def is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def without_last_blanks(cells: Iterable[Any]) -> list[Any]:
    kept = list(cells)
    while kept and is_blank(kept[-1]):
        kept.pop()
    return kept


def parsed(cell: Any, *, numbers_too: bool = False) -> Any:
    """The list or object that a cell holds as JSON, or as pandas writes it. Else the cell."""
    if (
        not isinstance(cell, str)
        or cell.lstrip()[:1] not in ("{", "[")
        or len(cell) > MAX_CHARACTERS
    ):
        return cell
    try:
        value = json.loads(cell)
    except (ValueError, RecursionError):
        value = _python_literal(cell.strip())
    # "[0, 1]" may well be an interval, and "[1]" a citation. Metrics of lists read them anyway.
    is_numbers = isinstance(value, list) and value and all(type(v) in (int, float) for v in value)
    return value if isinstance(value, dict | list) and (numbers_too or not is_numbers) else cell


def _python_literal(text: str) -> Any:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Such as for the "\d" of a regular expression.
            value = ast.literal_eval(text)
        # Only what Python itself would write counts. It would read NumPy's ['a' 'b'] as ['ab'].
        return json.loads(json.dumps(value)) if repr(value) == text else None
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return None
