"""The labels and groups of a calibration, from lists or from a report's attributes."""

from collections.abc import Hashable
from numbers import Real
from typing import Any

import numpy as np

from refevals._errors import InputError, require
from refevals.data.lists import as_list
from refevals.data.table import Table
from refevals.report.statistics.estimate import Ints
from refevals.scoring.formulas import Floats

_RIGHT = "true", "1", "1.0", "yes", "y", "right", "correct", "pass", "对", "是", "正确"
_WRONG = "false", "0", "0.0", "no", "n", "wrong", "incorrect", "fail", "错", "否", "错误"
_WORDS = dict.fromkeys(_RIGHT, 1.0) | dict.fromkeys(_WRONG, 0.0)


def read_labels(labels: Any, table: Table) -> Floats:
    """1 for right, 0 for wrong, and NaN where an attribute has no value."""
    values = _per_row(labels, "labels", table)
    read = _label_in_attribute if isinstance(labels, str) else _label_in_list
    numbers = list(map(read, values))
    if None in numbers:
        row = numbers.index(None)
        place = (
            f"{table.places[row]} has the label" if table.places else f"The label of row {row} is"
        )
        raise InputError(f"{place} {values[row]!r:.40}. Use True or False, or 1 or 0.")
    return np.array(numbers, float)


def _label_in_list(label: Any) -> float | None:
    return float(label) if isinstance(label, Real | np.bool_) and label in (0, 1) else None


def _label_in_attribute(label: Any) -> float | None:
    """Files and annotation queues have words for labels, and rows that nobody has labelled."""
    word = "" if label is None else str(label).strip().lower()
    return _WORDS.get(word) if word else np.nan


def read_groups(groups: Any, table: Table) -> Ints:
    """A number for each row. By default, rows that share a question or an id share a group."""
    values = _default_groups(table) if groups is None else _per_row(groups, "groups", table)
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(repr(group), len(numbers)) for group in values])


def _default_groups(table: Table) -> list[Hashable]:
    of_example: dict[Hashable, Hashable] = {}
    rows = enumerate(zip(table.ids or range(len(table)), table.inputs, strict=True))
    return [of_example.setdefault(example, question or row) for row, (example, question) in rows]


def _per_row(values: Any, name: str, table: Table) -> list[Any]:
    if isinstance(values, str):
        require(
            values in table.attributes,
            f"{name} must be a list or an attribute's name, and there is no attribute "
            f"{values!r:.40}. The report has: {', '.join(table.attributes) or 'none'}.",
        )
        return table.attributes[values]
    items = as_list(values, name)
    require(
        len(items) == len(table),
        f"There are {len(items):,} {name} for {len(table):,} rows. Give one for each row.",
    )
    return items
