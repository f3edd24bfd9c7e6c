"""Why two results differ: a comment, and small tables for a page to draw."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import filterfalse
from typing import Any, NamedTuple

from refevals.kinds.query.made_up.rows import Plan
from refevals.kinds.query.made_up.trials import Difference
from refevals.kinds.query.results import Result, Row, fits, in_any_order, without_noise

_ROWS_IN_A_COMMENT, _ROWS_IN_A_TABLE, _MOST_COLUMNS, _LONGEST_CELL = 3, 10, 12, 60
_SAMPLE = 2_000


class Mismatch(NamedTuple):
    reason: str
    tables: Sequence[dict[str, Any]] = ()


def on_real_rows(got: Result, expected: Result, place: str, *, is_ordered: bool) -> Mismatch:
    if columns := _other_columns(got, expected):
        return Mismatch(columns)
    both = _both(got, expected)
    if got.has_more:
        counts = f"more than {len(got.rows):,} rows, and the reference {len(expected.rows):,}"
        return Mismatch(f"On {place}, the output gives {counts}.", both)
    if is_ordered and fits(got.rows, in_any_order(expected.rows)):
        pairs = enumerate(zip(_aligned(got, expected), expected.rows, strict=True))
        at = next((at for at, (a, b) in pairs if a != b and not fits([a], in_any_order([b]))), 0)
        return Mismatch(
            f"On {place}, the output has the right rows in another order: row {at + 1:,} is "
            f"{_spelt(got.rows[at])}, and should be {_spelt(expected.rows[at])}.",
            both,
        )
    missing, extra = _unshared(expected.rows, _aligned(got, expected))
    if len(missing) + len(extra) <= _SAMPLE:
        missing, extra = _unshared(*without_noise([missing, extra]))
    sides = {"Missing": missing, "Extra": extra}
    counts = f"{_count(len(got.rows), 'row')}, and the reference {len(expected.rows):,}"
    lists = (f" {side}: {_listed(rows)}." for side, rows in sides.items() if rows)
    return Mismatch(
        f"On {place}, the output gives {counts}.{''.join(lists)}",
        [_table(f"{side} rows", expected.columns, rows) for side, rows in sides.items() if rows],
    )


def on_made_up_rows(difference: Difference, plan: Plan) -> Mismatch:
    got, expected = difference.got, difference.expected
    if columns := _other_columns(got, expected):
        return Mismatch(columns)
    given, tables = [], []
    for table, rows in zip(plan.tables, difference.rows, strict=True):
        names = [column.name for column in table.columns]
        given.append(f"{table.name}({', '.join(names[:_MOST_COLUMNS])}) holds {_listed(rows, 6)}")
        tables.append(_table(f"Made-up table {table.name}", names, rows))
    start = f"If {' and '.join(given)}, the" if given else "The"
    return Mismatch(
        f"{start} reference gives {_listed(expected.rows)} and the output {_listed(got.rows)}.",
        [*tables, *_both(got, expected)],
    )


def _unshared(first: list[Row], second: list[Row]) -> tuple[list[Row], list[Row]]:
    """The rows that each has more often than the other."""
    ours, theirs = set(first), set(second)
    if len(ours) == len(first) and len(theirs) == len(second):
        only_first = list(filterfalse(theirs.__contains__, first))
        return only_first, list(filterfalse(ours.__contains__, second))
    these, those = Counter(first), Counter(second)
    return list((these - those).elements()), list((those - these).elements())


def _both(got: Result, expected: Result) -> list[dict[str, Any]]:
    sides = {"The reference gives": expected, "The output gives": got}
    return [_table(title, result.columns, result.rows) for title, result in sides.items()]


def _other_columns(got: Result, expected: Result) -> str | None:
    if got.width == expected.width or not (got.width and expected.width):
        return None
    wider, narrower = (got, expected) if got.width > expected.width else (expected, got)
    names = [_name(wider, at) for at in range(wider.width)]
    by_name = _unpaired(list(map(_bare, names)), list(map(_bare, narrower.columns)))
    by_values = _unpaired(_contents(wider), _contents(narrower)) if wider.rows else by_name
    odd = ", ".join(names[at] for at in min(by_name, by_values, key=len)[:_MOST_COLUMNS])
    counts = f"The output has {_count(got.width, 'column')}, and the reference {expected.width}."
    return f"{counts} {'Extra' if wider is got else 'Missing'}: {odd}."


def _aligned(got: Result, expected: Result) -> list[Row]:
    """The output's rows, with each column where the reference has most of its values."""
    if not (got.rows and expected.rows) or got.width == 1:
        return got.rows
    ours, theirs = (_contents(each._replace(rows=each.rows[:_SAMPLE])) for each in (got, expected))
    pairs = [(a, b) for a in range(got.width) for b in range(got.width)][:2_500]
    order: dict[int, int] = {}
    for a, b in sorted(
        pairs, key=lambda pair: (-len(ours[pair[0]] & theirs[pair[1]]), pair[0] != pair[1])
    ):
        if b not in order and a not in order.values():
            order[b] = a
    if len(order) < got.width or all(a == b for b, a in order.items()):
        return got.rows
    return [tuple(row[order[at]] for at in range(got.width)) for row in got.rows]


def _contents(result: Result) -> list[Any]:
    return [set(column) for column in zip(*result.rows, strict=True)]


def _unpaired(more: list[Any], fewer: list[Any]) -> list[int]:
    left = list(range(len(more)))
    for each in fewer:
        if (at := next((at for at in left if more[at] == each), None)) is not None:
            left.remove(at)
    return left


def _name(result: Result, at: int) -> str:
    return _tidy(result.columns[at]) if result.columns else f"column {at + 1}"


def _tidy(name: str) -> str:
    """Without what translating added."""
    return str(_cell(re.sub("(?i)`|refevals_", "", name)))


def _bare(name: str) -> str:
    return re.sub(r"\w+\.|\s", "", _tidy(name).lower())


def _count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"


def _listed(rows: list[Row], most: int = _ROWS_IN_A_COMMENT) -> str:
    rest = f" and {len(rows) - most:,} more" if len(rows) > most else ""
    return ", ".join(map(_spelt, rows[:most])) + rest or "no rows"


def _spelt(row: Row) -> str:
    cells = ["NULL" if value is None else repr(_cell(value)) for value in row[:_MOST_COLUMNS]]
    return f"({', '.join(cells)}{', …' * (len(row) > _MOST_COLUMNS)})"


def _cell(value: Any) -> Any:
    if value is None or (
        isinstance(value, int | float) and abs(value) < 2**63 and math.isfinite(value)
    ):
        return value
    text = str(value[: _LONGEST_CELL + 1] if isinstance(value, bytes | tuple) else value)
    return text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]}…"


def _table(title: str, columns: Sequence[str], rows: list[Row]) -> dict[str, Any]:
    return {
        "title": title,
        "columns": list(map(_tidy, columns[:_MOST_COLUMNS])),
        "rows": [list(map(_cell, row[:_MOST_COLUMNS])) for row in rows[:_ROWS_IN_A_TABLE]],
        "more": max(len(rows) - _ROWS_IN_A_TABLE, 0),
    }
