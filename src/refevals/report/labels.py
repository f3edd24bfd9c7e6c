"""People's right/wrong labels for a report's rows, from a list, a mapping or an attribute."""

from collections import Counter
from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from refevals._errors import InputError, require
from refevals.data.case import is_missing
from refevals.data.identity import as_ids
from refevals.data.lists import as_list
from refevals.data.table import Table
from refevals.languages.fixed_words import RIGHT, WRONG
from refevals.scoring.formulas import Floats

RowKey = tuple[str, int]
"""A row's id, and how many earlier rows have that id."""

_WORDS = dict.fromkeys((*RIGHT, "1", "1.0"), 1.0) | dict.fromkeys((*WRONG, "0", "0.0"), 0.0)


def read_labels(labels: Any, table: Table) -> Floats:
    """For each row, 1 for right, 0 for wrong, and NaN for no label."""
    if isinstance(labels, Mapping):
        values = _by_key(labels, table)
    else:
        values = per_row(labels, "labels", table)
    numbers = list(map(label_in_cell if isinstance(labels, str | Mapping) else _in_list, values))
    if None in numbers:
        row = numbers.index(None)
        place = (
            f"{table.places[row]} has the label" if table.places else f"The label of row {row} is"
        )
        raise InputError(f"{place} {values[row]!r:.40}. Use True or False, or 1 or 0.")
    return np.array(numbers, float)


def _in_list(label: Any) -> float | None:
    if is_missing(label):
        return np.nan
    return float(label) if isinstance(label, Real | np.bool_) and label in (0, 1) else None


def label_in_cell(label: Any) -> float | None:
    """Files and annotation queues have words for labels too. None if it is no label at all."""
    word = "" if is_missing(label) else str(label).strip().lower()
    return _WORDS.get(word) if word else np.nan


def row_keys(table: Table) -> list[RowKey]:
    """Where the rows have no ids, their numbers serve."""
    seen: Counter[str] = Counter()
    keys = []
    for example in table.ids or map(str, range(len(table))):
        keys.append((example, seen[example]))
        seen[example] += 1
    return keys


def has_repeats(table: Table) -> bool:
    return bool(table.ids) and len(set(table.ids or ())) < len(table)


def _by_key(labels: Mapping[Any, Any], table: Table) -> list[Any]:
    rows = {key: row for row, key in enumerate(row_keys(table))}
    given: dict[int, Any] = {}
    for key, label in labels.items():
        match key:
            case (example, repeat) if (str(key), 0) not in rows:  # An id may itself be a pair.
                row = rows.get((_as_id(example), repeat))
            case _:
                row = rows.get((_as_id(key), 0))
                require(
                    (_as_id(key), 1) not in rows,
                    f"Several rows have the id {key!r:.60}, and a label belongs to one row. Use "
                    "the key (id, n) for an id's nth row, from 0. A sample has n as an attribute.",
                )
        if row is None:
            keys = "ids, or (id, n) with repeats" if table.ids else "numbers, since it has no ids"
            raise InputError(f"The report has no row {key!r:.80}. Use the rows' {keys}.")
        require(row not in given, f"The row {key!r:.80} has two labels. Keep one.")
        given[row] = label
    return list(map(given.get, range(len(table))))


def _as_id(value: Any) -> str:
    return as_ids([value], ["A label"])[0]


def per_row(values: Any, name: str, table: Table) -> list[Any]:
    """A list with an item for each row, or the attribute that `values` names."""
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
