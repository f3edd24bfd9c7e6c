"""What a cell can hold: nothing, a list or an object as text, or several references."""

import ast
import json
import re
import warnings
from collections.abc import Iterable
from typing import Any

from refevals.data.serialise import MAX_CHARACTERS, serialise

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


def alternatives(references: list[Any]) -> Any:
    """One row's references, from several columns or files, as one. None if all are missing."""
    return references[0] if len(references) == 1 else _texts(references) or None


def split_alternatives(reference: Any, separator: str | None) -> Any:
    if not separator or not isinstance(reference, str | list | dict):
        return reference
    if isinstance(reference, dict):
        return {key: split_alternatives(value, separator) for key, value in reference.items()}
    if isinstance(reference, list):
        return _texts([split_alternatives(each, separator) for each in reference])
    parts = [part.strip() for part in reference.split(separator) if part.strip()]
    return parts[0] if len(parts) == 1 else parts or None


def _texts(values: list[Any]) -> list[str]:
    """Values and lists of values, as one flat list of texts."""
    items = (item for each in values for item in (each if isinstance(each, list) else [each]))
    return [
        each if isinstance(each, str) else serialise(each) for each in items if each is not None
    ]


def needs_class_names(other_side: list[Any]) -> bool:
    """Class numbers must become their names where the other side is written in words."""
    texts = (cell.strip() for cell in other_side if isinstance(cell, str))
    return any(text and not text.isdigit() for text in texts)
