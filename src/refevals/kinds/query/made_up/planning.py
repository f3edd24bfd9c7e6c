"""Which tables and columns get made-up rows, and from which values."""

from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from typing import get_args

from sqlglot import exp

from refevals.kinds.query.engines.limits import MOST_MADE_UP_ROWS
from refevals.kinds.query.made_up.checks import allowed_values
from refevals.kinds.query.made_up.clues import Clues, Wanted
from refevals.kinds.query.made_up.rows import ColumnPlan, Link, Plan, TablePlan
from refevals.kinds.query.made_up.usage import Usage
from refevals.kinds.query.made_up.values import Kind
from refevals.kinds.query.names import Names
from refevals.kinds.query.parsing import Node
from refevals.kinds.query.results import Row
from refevals.kinds.query.schema import Place, Schema
from refevals.kinds.query.translation import is_native

_MOST_SIZES = 4


def bare_plan(names: Names, schema: Schema) -> Plan:
    """The tables with no rows, which is enough to see whether a query is valid."""
    tables = (schema.tables[name] for name in sorted(names.used) if name in schema.tables)
    statements = [statement for table in tables for statement in table.statements]
    statements += [schema.views[name] for name in names.used_views]
    return Plan("\n;".join(statements), (), (), (), not all(map(is_native, names.queries)))


def full_plan(names: Names, schema: Schema, usage: Usage, clues: Clues) -> Plan:
    order = _parents_first([name for name in sorted(names.used) if name in schema.tables], schema)
    filled = _columns_to_fill(order, names, schema)
    groups: dict[Place, list[Place]] = defaultdict(list)
    for place in ((table, column) for table in order for column in filled[table]):
        groups[usage.group(place)].append(place)
    grouped_by = {usage.group(place) for node in _group_keys(names) for place in names.places(node)}
    columns = {}
    for number, (leader, places) in enumerate(groups.items()):
        kind = min(map(usage.kind, places), key=get_args(Kind).index)
        shared = [clues.wanted[place] for place in places if place in clues.wanted]
        for place in places:
            table, own = schema.tables[place[0]], clues.wanted.get(place) or Wanted()
            column = table.columns[place[1]]
            columns[place] = ColumnPlan(
                column.name,
                kind,
                number,
                column.is_nullable,
                leader in grouped_by,
                *_values(own, shared, column.is_nullable),
                sums=tuple(own.sums),
                direction=own.direction,
                allowed=allowed_values(table.statements[0], place[1], kind),
            )
    lengths = {length for length, balance in clues.lengths.items() if balance} | clues.offsets
    return bare_plan(names, schema)._replace(
        tables=tuple(_table_plan(name, schema, filled, columns) for name in order),
        group_sizes=_sizes({*clues.group_sizes}),
        lengths=_sizes(lengths),
    )


def _values(own: Wanted, shared: list[Wanted], is_nullable: bool) -> tuple[tuple[Row, Row], Row]:
    """What meets each query's conditions, and all else that matters, on it or its like."""
    others = (item for each in shared for item in each.meeting.items() if item[0] is not None)
    meeting = {
        v: at for v, at in (own.meeting or dict(others)).items() if v is not None or is_nullable
    }
    reference, output = (
        tuple(value for value, at in meeting.items() if at - {other}) or tuple(meeting)
        for other in (1, 0)
    )
    near = (value for each in shared for value in (*each.near, *each.meeting) if value is not None)
    return (reference, output), (*dict.fromkeys(near), *[None] * (is_nullable and None in own.near))


def _table_plan(
    name: str, schema: Schema, filled: dict[str, list[str]], columns: dict[Place, ColumnPlan]
) -> TablePlan:
    def positions(table: str, names: tuple[str, ...]) -> tuple[int, ...]:
        is_filled = {*names} <= {*filled.get(table, ())}
        return tuple(map(filled[table].index, names)) if is_filled else ()

    table = schema.tables[name]
    links = (
        Link(positions(name, ours), list(filled).index(parent), positions(parent, theirs))
        for ours, parent, theirs in table.foreign_keys
        if positions(name, ours) and positions(parent, theirs)
    )
    keys = filter(None, (positions(name, key) for key in table.keys))
    planned = tuple(columns[name, column] for column in filled[name])
    return TablePlan(table.name, planned, tuple(keys), tuple(links))


def beyond_reach(clues: Clues) -> int | None:
    """A number of rows that only one query names, if all such numbers are too large to make."""
    for counts in clues.group_sizes, clues.lengths:
        least = min((size for size, balance in counts.items() if balance), default=0)
        if least > MOST_MADE_UP_ROWS:
            return least
    return None


def _sizes(sizes: set[int]) -> tuple[int, ...]:
    return tuple(sorted(size for size in sizes if 0 < size <= MOST_MADE_UP_ROWS)[:_MOST_SIZES])


def _parents_first(tables: list[str], schema: Schema) -> list[str]:
    parents = {
        name: [key.parent for key in schema.tables[name].foreign_keys if key.parent in tables]
        for name in tables
    }
    while True:
        try:
            others = {
                name: [each for each in found if each != name] for name, found in parents.items()
            }
            return list(TopologicalSorter(others).static_order())
        except CycleError as error:
            parent, child = error.args[1][:2]
            parents[child] = [each for each in parents[child] if each != parent]


def _columns_to_fill(tables: list[str], names: Names, schema: Schema) -> dict[str, list[str]]:
    """The others stay NULL, which is quicker, and keeps the table in a comment small."""
    mentioned = {node.name.lower() for node in names.having(exp.Identifier)}
    starred = {each.table for select in names.having(exp.Select) for each in names.starred(select)}
    is_natural = any(join.method for join in names.having(exp.Join))
    filled = {}
    for name in tables:
        table = schema.tables[name]
        takes_all = is_natural or name in starred or table.generated
        needed = mentioned.union(*table.keys[:1])
        filled[name] = [
            each
            for each, column in table.columns.items()
            if (takes_all or each in needed or not column.is_nullable)
            and each not in table.generated
        ] or list(table.columns)[:1]
    return filled


def _group_keys(names: Names) -> list[Node]:
    keys = [
        key for window in names.having(exp.Window) for key in window.args.get("partition_by") or ()
    ]
    for group in names.having(exp.Group):
        for key in group.expressions:
            items = group.parent.expressions
            keys += items[int(key.name) - 1 : int(key.name)] if key.is_int and key.name else [key]
    return [column for key in keys for column in key.find_all(exp.Column)]
