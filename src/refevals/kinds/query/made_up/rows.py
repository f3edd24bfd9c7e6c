"""Seeded sets of rows that keep a schema's keys, from small and plain to large."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import count
from random import Random
from typing import Any, NamedTuple

from refevals.kinds.query.engines.functions import shift
from refevals.kinds.query.made_up.values import MOMENTS, Kind, ordinary
from refevals.kinds.query.results import Row

Rows = list[list[Row]]
"""For each table of a plan."""


class ColumnPlan(NamedTuple):
    name: str
    kind: Kind
    group: int
    """Columns of one group draw on the same values, so that they can be joined."""
    is_nullable: bool
    is_grouped_by: bool
    meeting: tuple[Row, Row]
    """Values that meet the reference's conditions, and those that meet the output's."""
    near: Row
    sums: Row
    direction: int
    allowed: tuple[Any, ...]
    """If it has a CHECK, the values that take the place of ordinary ones."""


class Link(NamedTuple):
    """A foreign key, by the positions of columns and of the parent table."""

    columns: tuple[int, ...]
    parent: int
    parent_columns: tuple[int, ...]


class TablePlan(NamedTuple):
    name: str
    columns: tuple[ColumnPlan, ...]
    keys: tuple[tuple[int, ...], ...]
    links: tuple[Link, ...]


class Plan(NamedTuple):
    script: str
    tables: tuple[TablePlan, ...]
    """Parents come before their children, where that is possible."""
    group_sizes: tuple[int, ...]
    lengths: tuple[int, ...]
    has_bare_dates: bool
    """Whether midnight is written as a date alone, as translated queries expect."""


class _Style(NamedTuple):
    sizes: list[int]
    aim: float
    """The chance that a value meets its column's conditions."""
    nulls: float = 0.0
    widths: tuple[int, ...] = (1, 2, 2, 3, 4, 8)
    """How many ordinary values a column may choose from. With none, every row has its own."""
    groups: int = 0
    """If not 0, how many values the columns that are grouped by have."""
    side: int = 0
    """Whose conditions it aims at: 0 for the reference's and 1 for the output's."""
    pinned: tuple[ColumnPlan, Any] | None = None
    """A value that the column's first row must have."""
    total: tuple[ColumnPlan, float] | None = None
    """A sum that the column's rows must come to."""


_RANDOM_SETS, _SPARE_SETS, _MOST_PINS, _MOST_GROUP_PINS = 36, 300, 400, 12
_AIMS, _NULLS = (1.0, 0.8, 0.5, 0.9, 0.65), (0.0, 0.0, 0.12, 0.3)
_SMALL_GROUP, _MIDDLING_GROUP = 30, 300

_ordinary = cache(ordinary)


def row_sets(plan: Plan) -> Iterator[Rows]:
    random = Random(0)
    return (_Maker(plan, style, random).rows for style in _styles(plan, random))


def spare_row_sets(plan: Plan) -> Iterator[Rows]:
    """For a reference that none of the usual sets has satisfied."""
    random = Random(1)
    for number in range(_SPARE_SETS):
        sizes = [random.randint(1, 12) for _ in plan.tables]
        yield _Maker(plan, _Style(sizes, _AIMS[number % 5], _NULLS[number % 3]), random).rows


def _styles(plan: Plan, random: Random) -> Iterator[_Style]:
    def each(size: int) -> list[int]:
        return [size] * len(plan.tables)

    for number in range(_RANDOM_SETS):
        sizes = [random.randint(1 + number // 12, 2 + number // 7) for _ in plan.tables]
        yield _Style(sizes, _AIMS[number % 5], _NULLS[number % 4], side=int(number % 3 == 2))
    for size in 3, 4, 6:
        yield _Style(each(size), 0.0, widths=(1, 3, 13))
    # Chance alone seldom meets all conditions but one, so each value gets a set of its own.
    columns = [
        column
        for table in plan.tables
        for column in table.columns
        if column.near or any(column.meeting)
    ]
    pins = [
        (column, value)
        for column in columns
        for value in (*column.near, _unwanted(column), *[None] * column.is_nullable)
    ][:_MOST_PINS]
    for pinned in pins:
        yield _Style(each(2), 1.0, widths=(1, 2), pinned=pinned)
        if len(columns) > 2:
            yield _Style(each(1), 1.0, widths=(1,), pinned=pinned)
    for length in plan.lengths:
        yield _Style(each(length + 2), 1.0, widths=())
        if length <= _MIDDLING_GROUP:
            yield _Style(each(2 * length + 4), 0.9, 0.05, widths=(2 * length + 4,))
    totals = [(column, total) for column in columns for total in column.sums]
    sizes = sorted({size + more for size in plan.group_sizes for more in (0, 1)})
    for size in sizes or [3] * bool(totals):
        for style in _single_groups(plan, size):
            yield style
            if size <= _MIDDLING_GROUP:
                yield from (style._replace(total=total) for total in totals)
            if size <= _SMALL_GROUP:
                yield style._replace(side=1)
                yield from (style._replace(pinned=pinned) for pinned in pins[:_MOST_GROUP_PINS])
        for aim in _AIMS[: 4 if size <= _SMALL_GROUP else 2 * (size <= _MIDDLING_GROUP)]:
            many = [3 * size if t.links or len(plan.tables) == 1 else 3 for t in plan.tables]
            yield _Style(many, aim, 0.05, groups=2)


def _unwanted(column: ColumnPlan) -> Any:
    others = (each for each in column.allowed if each not in column.meeting[0])
    return next(others, _ordinary(column.kind, 1))


def _single_groups(plan: Plan, size: int) -> Iterator[_Style]:
    """Which table's rows a query counts is not known, so each is the large one in turn."""
    tables = range(len(plan.tables))
    yield _Style([size for _ in tables], 1.0, widths=(), groups=1)
    for large in tables if len(tables) > 1 else ():
        yield _Style([size if each == large else 1 for each in tables], 1.0, widths=(), groups=1)


class _Maker:
    def __init__(self, plan: Plan, style: _Style, random: Random) -> None:
        self._plan, self._style, self._random = plan, style, random
        self._starts: dict[int, int] = {}
        self.rows: Rows = []
        for table, size in zip(plan.tables, style.sizes, strict=True):
            self.rows.append(self._table(table, size))
        for number, table in enumerate(plan.tables):
            for link in table.links:
                if link.parent >= number:
                    self._link_afterwards(number, link)

    def _table(self, table: TablePlan, size: int) -> list[Row]:
        columns = [self._column(column, size) for column in table.columns]
        linked: set[int] = set()
        for link in table.links:
            if link.parent < len(self.rows):
                self._link(table, link, columns)
                linked.update(link.columns)
        kept = list(range(size))
        for key in table.keys:
            kept = self._make_unique(table, key, columns, linked, kept)
        rows = list(zip(*columns, strict=True))
        return rows if len(kept) == size else [rows[each] for each in kept]

    def _column(self, column: ColumnPlan, size: int) -> list[Any]:
        style, chance = self._style, self._random.random
        start = self._starts.setdefault(column.group, int(chance() * 13))
        meeting, near, allowed = column.meeting[style.side], column.near, column.allowed
        kind = column.kind
        width = self._width(column)
        found = []
        for row in range(size):
            is_aimed = chance() < style.aim
            if column.is_nullable and chance() < style.nulls:
                value = None
            elif meeting and is_aimed:
                value = self._meeting(column, row, width)
            elif near and not is_aimed and chance() < 0.5:
                value = near[int(chance() * len(near))]
            elif allowed:
                value = allowed[(start + (int(chance() * width) if width else row)) % len(allowed)]
            elif width:
                value = _ordinary(kind, (start + int(chance() * width)) % max(width, 13))
            else:
                value = ordinary(kind, start + row)
            found.append(value)
        if style.pinned and style.pinned[0] is column:
            found[0] = style.pinned[1]
        if style.total and style.total[0] is column:
            share = style.total[1] // size
            found = [style.total[1] - share * (size - 1), *[share] * (size - 1)]
        if kind == "timestamp" and self._plan.has_bare_dates:
            return [value and value.removesuffix(" 00:00:00") for value in found]
        return found

    def _width(self, column: ColumnPlan) -> int:
        style = self._style
        if style.groups and column.is_grouped_by:
            return style.groups
        if style.widths:
            return style.widths[int(self._random.random() * len(style.widths))]
        tables = zip(self._plan.tables, style.sizes, strict=True)
        single = (each for table, size in tables if size == 1 for each in table.columns)
        return int(any(each.group == column.group for each in single))

    def _meeting(self, column: ColumnPlan, row: int, width: int) -> Any:
        values = column.meeting[self._style.side]
        if self._style.groups and width == 1:
            return values[0]
        value = values[int(self._random.random() * len(values))]
        if not width and column.direction and not self._style.groups:
            with suppress(TypeError, ValueError, OverflowError):
                step = column.direction * row
                return shift(value, step, "day") if column.kind in MOMENTS else value + step
        return value

    def _link(self, table: TablePlan, link: Link, columns: list[list[Any]]) -> None:
        """A value that some parent has stays, since it may be there to meet a condition."""
        parents = [tuple(row[at] for at in link.parent_columns) for row in self.rows[link.parent]]
        known, first = set(parents), table.columns[link.columns[0]]
        width = min(self._width(first) or len(parents), len(parents))
        for row, ours in enumerate(zip(*(columns[at] for at in link.columns), strict=True)):
            if None not in ours and not (ours in known and first.near):
                choice = int(self._random.random() * width) if self._style.widths else row
                theirs = parents[choice % width] if parents else [None] * len(ours)
                for at, value in zip(link.columns, theirs, strict=True):
                    columns[at][row] = value

    def _make_unique(
        self,
        table: TablePlan,
        key: Row,
        columns: list[list[Any]],
        linked: set[int],
        rows: list[int],
    ) -> list[int]:
        """Change a repeated key, or leave its row out where all of it refers to other tables."""
        free = [at for at in key if at not in linked and table.columns[at].kind != "boolean"]
        seen, kept = set(), []
        numbers = count(self._starts[table.columns[free[-1]].group] if free else 0)
        for row in rows:
            while (found := tuple([columns[at][row] for at in key])) in seen and free:
                columns[free[-1]][row] = _ordinary(table.columns[free[-1]].kind, next(numbers))
            if found not in seen:
                kept.append(row)
                if None not in found:
                    seen.add(found)
        return kept

    def _link_afterwards(self, number: int, link: Link) -> None:
        """A row refers to an earlier one, so that a recursive query comes to an end."""
        table, rows, parents = self._plan.tables[number], self.rows[number], self.rows[link.parent]
        is_nullable = all(table.columns[at].is_nullable for at in link.columns)
        for position, row in enumerate(rows):
            choices = position if link.parent == number else len(parents)
            choices = min(choices, self._style.groups or choices)
            is_root = is_nullable and (not choices or row[link.columns[0]] is None)
            changed = list(row)
            chosen = max(choices - 1, 0) if position % 3 else int(self._random.random() * choices)
            parent = parents[chosen] if parents else None
            for ours, theirs in zip(link.columns, link.parent_columns, strict=True):
                changed[ours] = None if is_root or parent is None else parent[theirs]
            rows[position] = tuple(changed)
