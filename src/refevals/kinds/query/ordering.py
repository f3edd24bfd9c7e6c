"""What a reference leaves open: the order of tied rows, and which of them a LIMIT keeps."""

from functools import lru_cache

from sqlglot import exp

from refevals.kinds.query.names import branches
from refevals.kinds.query.parsing import Node, Query
from refevals.kinds.query.results import Ranking


def is_ordered(query: Query) -> bool:
    return bool(query.tree.args.get("order"))


def is_limited(node: Node) -> bool:
    return bool(node.args.get("limit") or node.args.get("offset"))


def limit_and_offset(node: Node) -> tuple[int | None, int | None]:
    """None where there is no limit, or where it is more than a number."""
    limit, offset = node.args.get("limit"), node.args.get("offset")
    count = limit and (limit.args.get("count") or limit.expression)
    return _whole(count), _whole(offset.expression) if offset else 0


def _whole(node: Node) -> int | None:
    return int(node.unnest().name) if node and node.unnest().is_int and node.name else None


@lru_cache(maxsize=512)
def ranked(query: Query, most_rows: int) -> tuple[Query, Ranking] | None:
    """The query with its sort keys as columns, and with the rows that its LIMIT cut off."""
    tree = query.tree.copy()
    offset, selects = limit_and_offset(tree)[1], branches(tree)
    if offset is None or not selects:
        return None
    keys: list[int] = []
    added: list[Node] = []
    for ordered in tree.args["order"].expressions if is_ordered(query) else ():
        if isinstance(key := ordered.this, exp.Rand):
            break
        if (position := _position(key, selects)) is not None:
            keys.append(position)
        elif isinstance(tree, exp.Select):
            added.append(_as_column(key, tree))
        else:
            return None
    for number, key in enumerate(added):
        tree.append("expressions", exp.alias_(key, f"sort_key_{number}"))
    if is_limited(tree):
        tree.set("offset", None)
        tree.set("limit", exp.Limit(expression=exp.Literal.number(offset + most_rows)))
    distinct = tree.args.get("distinct")
    is_distinct = isinstance(distinct, exp.Distinct) and not distinct.args.get("on")
    ranking = Ranking((*keys, *range(-len(added), 0)), len(added), offset, is_distinct)
    return query.rewritten(tree), ranking


@lru_cache(maxsize=512)
def tie_breaks(query: Query) -> tuple[tuple[Query, Query], ...]:
    """The query, and each subquery with a LIMIT, with the ties there broken in two ways."""
    if not any(node.parent and is_limited(node) for node in query.having(exp.Select)):
        return ()
    ways = []
    for is_descending in False, True:
        tree = query.tree.copy()
        parts = [each for each in tree.find_all(exp.Select) if each.parent and is_limited(each)]
        for select in parts:
            order = select.args.get("order") or exp.Order(expressions=[])
            for key in map(exp.Literal.number, range(1, len(select.expressions) + 1)):
                ordered = exp.Ordered(this=key, desc=is_descending, nulls_first=not is_descending)
                order.append("expressions", ordered)
            select.set("order", order)
        alone = [select.copy() for select in parts]
        for select in alone:
            if tree.args.get("with_") and not select.args.get("with_"):
                select.set("with_", tree.args["with_"].copy())
        ways.append(list(map(query.rewritten, [tree, *alone])))
    return tuple(zip(*ways, strict=True))


def _position(key: Node, selects: list[Node]) -> int | None:
    if isinstance(key, exp.Literal) and key.is_int:
        return int(key.name) - 1
    name = key.name.lower() if isinstance(key, exp.Column) and not key.table else None
    for select in selects:
        items = select.expressions
        if not select.is_star:
            named = [item.output_name.lower() == name for item in items if len(selects) > 1]
            aliased = [item.alias.lower() == name for item in items]
            for matches in aliased, named, [item.unalias() == key for item in items]:
                if any(matches):
                    return matches.index(True)
    return None


def _as_column(key: Node, select: Node) -> Node:
    """A select list cannot use its own aliases, and a collation does not reach the rows."""
    aliased = {item.alias.lower(): item.this for item in select.expressions if item.alias}

    def spelt_out(node: Node) -> Node:
        if isinstance(node, exp.Column) and not node.table and not node.find_ancestor(exp.AggFunc):
            meant = aliased.get(node.name.lower())
            return exp.paren(meant) if meant else node
        return node

    key = key.copy().transform(spelt_out)
    is_caseless = isinstance(key, exp.Collate) and key.expression.name.lower() == "nocase"
    return exp.Lower(this=key.this) if is_caseless else key
