"""The tables that two queries speak of, where no schema is given."""

from rapidfuzz.distance import Prefix
from sqlglot import exp

from refevals.kinds.query.made_up.usage import COMPARISONS, PATTERNS, Usage, is_identifier
from refevals.kinds.query.names import Names, Origin, may_be_text
from refevals.kinds.query.parsing import Node
from refevals.kinds.query.schema import Column, ForeignKey, Place, Table, quoted

_UNNAMED = "other_column"
"""Stands for the columns that only * reads."""


def infer_columns(names: Names) -> dict[str, Table]:
    """Types and keys follow from how these columns are used, which `with_keys` adds."""
    columns: dict[str, dict[str, Column]] = {table: {} for table in names.used}

    def add(origin: Origin, spelling: str) -> None:
        if origin.place:
            columns[origin.place[0]].setdefault(origin.place[1], Column(spelling))

    def is_known(origin: Origin) -> bool:
        return origin.place is None or origin.place[1] in columns[origin.place[0]]

    for join in names.having(exp.Join):
        sources = names.sources(join.parent)
        joined = next((at for at, each in enumerate(sources) if each.node is join.this), 0)
        for name in join.args.get("using") or ():
            found = [names.outputs(source, name.name.lower()) for source in sources[: joined + 1]]
            before = [origin for each in found[:-1] for origin in each]
            for origin in found[-1] + (list(filter(is_known, before)) or before[-1:]):
                add(origin, name.name)
    mentions = [
        (node, next(names.candidates(node), []))
        for query in names.queries
        for node in query.having(exp.Column)
        if not (node.is_star or (query.dialect in (None, "sqlite") and _is_value(node)))
    ]
    # Those that can belong to one table only come first, and then settle the others.
    for node, origins in sorted(mentions, key=lambda mention: len(mention[1])):
        if origins and not any(map(is_known, origins)):
            add(max(origins, key=_likelihood), node.name)
    for select in names.having(exp.Select):
        for source in names.starred(select):
            add(Origin(source, (source.table, _UNNAMED) if source.table else None), _UNNAMED)
    return {
        table: Table(names.used[table], found or {_UNNAMED: Column(_UNNAMED)})
        for table, found in columns.items()
    }


def with_keys(names: Names, usage: Usage, *, ignores_case: bool) -> dict[str, Table]:
    """`id`, or `shop_id` in `shops`, is a key. What is joined to a key refers to it."""
    keys = {name: key for name, table in names.tables.items() if (key := _key(name, table))}
    parents: dict[Place, Place] = {}
    for pair in usage.joins:
        for child, parent in pair, pair[::-1]:
            if keys.get(parent[0]) == parent[1] and keys.get(child[0]) != child[1]:
                parents.setdefault(child, parent)
    tables = {}
    for name, table in names.tables.items():
        columns, definitions = {}, []
        for each, column in table.columns.items():
            columns[each] = column._replace(is_nullable=each != keys.get(name))
            is_text = usage.kind((name, each)) in ("text", "date", "timestamp")
            stored = f"TEXT{' COLLATE NOCASE' * ignores_case}" if is_text else "NUMERIC"
            definitions.append(f"{quoted(column.name)} {stored}")
        own = ((child[1], parent) for child, parent in parents.items() if child[0] == name)
        tables[name] = Table(
            table.name,
            columns,
            ((keys[name],),) if name in keys else (),
            tuple(ForeignKey((ours,), parent, (theirs,)) for ours, (parent, theirs) in own),
            (f"CREATE TABLE {quoted(table.name)} ({', '.join(definitions)})",),
        )
    return tables


def _is_value(node: Node) -> bool:
    """Whether it is double-quoted and stands where a constant would, as in name = "Bob"."""
    if not may_be_text(node) or (may_be_text(node.parent.this) and node.find_ancestor(exp.Join)):
        return False
    if isinstance(node.parent, (*COMPARISONS, *PATTERNS)):
        return bool(node.arg_key == "expression")
    return isinstance(node.parent, exp.In | exp.Between) and node.arg_key != "this"


def _likelihood(origin: Origin) -> int:
    """`pet_age` is likelier to be of `pets` than of `owners`."""
    shared = Prefix.similarity(*origin.place or ("", ""))
    return shared if shared >= 3 else 0


def _key(name: str, table: Table) -> str | None:
    if "id" in table.columns:
        return "id"
    for each, column in table.columns.items():
        stem = each.removesuffix("id").rstrip("_")
        is_named_for_it = Prefix.similarity(stem, name) >= max(len(stem) - 1, len(name) - 3, 3)
        if is_named_for_it and (is_identifier(column.name) or each.endswith("id")):
            return each
    return None
