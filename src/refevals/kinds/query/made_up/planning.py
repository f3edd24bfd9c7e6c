"""Which tables and columns get made-up rows, and from which values."""

from collections import defaultdict
from graphlib import CycleError, TopologicalSorter

from sqlglot import exp

from refevals.kinds.query.engines.limits import MOST_MADE_UP_ROWS
from refevals.kinds.query.made_up.checks import allowed_values
from refevals.kinds.query.made_up.clues import Clues, Wanted
from refevals.kinds.query.made_up.rows import ColumnPlan, Link, Plan, TablePlan
from refevals.kinds.query.made_up.usage import Usage
from refevals.kinds.query.made_up.values import Kind
from refevals.kinds.query.names import Names
from refevals.kinds.query.parsing import Node
from refevals.kinds.query.schema import Place, Schema
from refevals.kinds.query.translation import is_native

_MOST_SIZES = 4
_NARROWEST_FIRST: list[Kind] = [
    "boolean",
    "integer",
    "date",
    "timestamp",
    "digits",
    "real",
    "number",
    "text",
]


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
        kind = min(map(usage.kind, places), key=_NARROWEST_FIRST.index)
        shared = [clues.wanted[place] for place in places if place in clues.wanted]
        for place in places:
            column = schema.tables[place[0]].columns[place[1]]
            own = clues.wanted.get(place) or Wanted()
            meeting = own.meeting or {
                v: None for each in shared for v in each.meeting if v is not None
            }
            near = {
                v: None for each in shared for v in (*each.near, *each.meeting) if v not in meeting
            }
            columns[place] = ColumnPlan(
                column.name,
                kind,
                number,
                column.is_nullable,
                leader in grouped_by,
                *(
                    tuple(v for v in each if v is not None or column.is_nullable)
                    for each in (meeting, near)
                ),
                own.direction,
                allowed_values(schema.tables[place[0]].statements[0], place[1], kind),
            )
    tables = []
    for name in order:
        table, at = schema.tables[name], filled[name].index
        links = (
            Link(
                tuple(map(at, ours)), order.index(parent), tuple(map(filled[parent].index, theirs))
            )
            for ours, parent, theirs in table.foreign_keys
            if {*ours} <= {*filled[name]} and {*theirs} <= {*filled.get(parent, ())}
        )
        keys = (tuple(map(at, key)) for key in table.keys if {*key} <= {*filled[name]})
        planned = tuple(columns[name, column] for column in filled[name])
        tables.append(TablePlan(table.name, planned, tuple(keys), tuple(links)))
    lengths = {length for length, balance in clues.lengths.items() if balance} | clues.offsets
    return bare_plan(names, schema)._replace(
        tables=tuple(tables), group_sizes=_sizes({*clues.group_sizes}), lengths=_sizes(lengths)
    )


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
