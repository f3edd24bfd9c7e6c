"""The groups of a calibration: rows that are too alike to test each other."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from refevals.data.table import Table
from refevals.report.labels import per_row
from refevals.report.statistics.estimate import Ints


def read_groups(groups: Any, table: Table) -> Ints:
    """A number for each row. By default, rows that share a question or an id share a group."""
    values = _default_groups(table) if groups is None else per_row(groups, "groups", table)
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(repr(group), len(numbers)) for group in values])


def _default_groups(table: Table) -> list[Hashable]:
    of_example: dict[Hashable, Hashable] = {}
    rows = enumerate(zip(table.ids or range(len(table)), table.inputs, strict=True))
    return [of_example.setdefault(example, question or row) for row, (example, question) in rows]
