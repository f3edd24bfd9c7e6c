"""What sqlglot would hand to SQLite with another meaning, such as casts and LIKE, said rightly."""

from collections.abc import Callable

from sqlglot import exp

from refevals.kinds.query import date_translation
from refevals.kinds.query.date_translation import call, spelling
from refevals.kinds.query.faults import UntranslatableError
from refevals.kinds.query.parsing import Node, function_name

IGNORE_CASE = "mysql", "tsql", "doris", "starrocks"
"""The dialects whose texts are equal in any case, by default."""

_CUT_DECIMALS = None, "sqlite", "tsql", "spark", "spark2", "databricks", "hive", "clickhouse"
_ESCAPE_BY_BACKSLASH = "postgres", "redshift", "bigquery", "mysql", "spark", "databricks", "hive"
_COMPARISONS = {"eq": "eq", "neq": "ne", "gt": "gt", "gte": "ge", "lt": "lt", "lte": "le"}
_OURS = {
    *("left", "right", "reverse", "split_part", "median"),
    *("stddev_pop", "stddev_samp", "variance", "variance_pop"),
}
_SUMMARIES = "refevals_stddev", "refevals_var", "refevals_median"
_SEARCH_ANYWHERE = "postgres", "duckdb", "bigquery"


def rewritten(node: Node, dialect: str | None) -> Node:
    """Its parts have been rewritten already."""
    if (new := date_translation.rewritten(node, dialect)) is not None:
        return new
    if rule := _RULES.get(node.key):
        return rule(node, dialect)
    if node.key in _COMPARISONS and isinstance(node.right, exp.Any | exp.All):
        return _quantified(node, dialect)
    if isinstance(node, exp.Func) and (name := function_name(node)) in _OURS:
        return call(name, *node.iter_expressions())
    return node


def _cast(node: Node, dialect: str | None) -> Node:
    kind, sizes = node.to, [each.name for each in node.to.expressions]
    if kind.is_type(*exp.DataType.INTEGER_TYPES):
        return call("number", node.this, "cut" if dialect in _CUT_DECIMALS else "rounded")
    if kind.is_type(*exp.DataType.REAL_TYPES):
        number = call("number", node.this, "all")
        places = exp.Literal.number(sizes[1]) if len(sizes) == 2 else None
        return exp.Round(this=number, decimals=places) if places else number
    if kind.is_type(*exp.DataType.TEXT_TYPES, "uuid"):
        text = exp.Cast(this=node.this, to=exp.DataType.build("text"))
        return call("left", text, int(sizes[0])) if sizes and sizes[0].isdecimal() else text
    raise UntranslatableError(f"a cast to {spelling(kind, dialect)}")


def _like(node: Node, dialect: str | None) -> Node:
    if dialect is None or isinstance(node.parent, exp.Escape):
        return node
    return _escaped_like(node, "\\" if dialect in _ESCAPE_BY_BACKSLASH else "", dialect)


def _escaped_like(like: Node, escape: Node, dialect: str | None) -> Node:
    sides = [like.left, like.right]
    if dialect == "tsql" and "[" in like.right.name:
        raise UntranslatableError(f"the pattern {like.right.name!r}")
    if isinstance(like, exp.ILike) or dialect in (None, *IGNORE_CASE):
        sides = [exp.Lower(this=side) for side in sides]
    test = call("like", *sides, escape)
    return exp.Paren(this=exp.Not(this=test)) if like.args.get("negate") else test


def _concat(node: Node, dialect: str | None) -> Node:
    parts = [exp.Paren(this=each) for each in node.expressions]
    joined: Node = exp.Literal.string("")
    for part in parts:
        text = exp.func("COALESCE", part, "''") if node.args.get("coalesce") else part
        joined = exp.DPipe(this=joined, expression=text)
    return exp.Paren(this=joined)


def _quantified(node: Node, dialect: str | None) -> Node:
    inner = node.right.this.unnest()
    if not isinstance(inner, exp.Query):
        raise UntranslatableError(spelling(node.right, dialect))
    gathered: Node = exp.select("refevals_gathered(item)").from_("refevals_items")
    gathered = gathered.with_(exp.TableAlias(this="refevals_items", columns=["item"]), as_=inner)
    is_all = int(isinstance(node.right, exp.All))
    return call("quantified", node.left, _COMPARISONS[node.key], is_all, gathered.subquery())


def _select(node: Node, dialect: str | None) -> Node:
    group, distinct = node.args.get("group"), node.args.get("distinct")
    if node.is_star and (node.args.get("qualify") or (distinct and distinct.args.get("on"))):
        raise UntranslatableError("* with QUALIFY or DISTINCT ON")
    if group and group.args.get("all"):
        items = enumerate(node.expressions, 1)
        keys = [exp.Literal.number(number) for number, item in items if not _aggregates(item)]
        node.set("group", exp.Group(expressions=keys) if keys else None)
    return (
        _first_of_each(node, distinct.args["on"]) if distinct and distinct.args.get("on") else node
    )


def _first_of_each(select: Node, on: Node) -> Node:
    """DISTINCT ON, whose order sqlglot would lose."""
    items = list(select.expressions)
    aliased = {item.alias.lower(): item.this for item in items if item.alias}

    def meant(key: Node) -> Node:
        if isinstance(key, exp.Literal) and key.is_int and int(key.name) <= len(items):
            return items[int(key.name) - 1].unalias().copy()
        is_bare = isinstance(key, exp.Column) and not key.table
        found: Node = aliased.get(key.name.lower(), key) if is_bare else key
        return found.copy()

    order = select.args.get("order")
    for ordered in order.expressions if order else ():
        ordered.set("this", meant(ordered.this))
    groups = list(map(meant, on.expressions or [on]))
    outer: Node = exp.Select(expressions=[])
    for number, item in enumerate(items):
        outer.append(
            "expressions",
            exp.alias_(exp.column(f"item{number}"), item.output_name or f"item{number}"),
        )
    select.set(
        "expressions", [exp.alias_(item.unalias(), f"item{n}") for n, item in enumerate(items)]
    )
    for name, partition in ("place", []), ("place_in_group", groups):
        window = exp.Window(
            this=exp.RowNumber(), partition_by=partition, order=order and order.copy()
        )
        select.append("expressions", exp.alias_(window, f"refevals_{name}"))
    for clause in "limit", "offset":
        outer.set(clause, select.args.pop(clause, None))
    select.set("distinct", None)
    select.set("order", None)
    return (
        outer.from_(select.subquery())
        .where("refevals_place_in_group = 1")
        .order_by("refevals_place")
    )


def _aggregates(item: Node) -> bool:
    names = (each.name for each in item.find_all(exp.Anonymous))
    is_ours = any(name.startswith(_SUMMARIES) for name in names)
    return is_ours or bool(item.find(exp.AggFunc))


def _set_operation(node: Node, dialect: str | None) -> Node:
    if isinstance(node, exp.Intersect) and isinstance(node.left, exp.Union | exp.Except):
        raise UntranslatableError("INTERSECT after UNION or EXCEPT without brackets")
    if not (isinstance(node, exp.Union) or node.args.get("distinct")) or node.args.get("by_name"):
        raise UntranslatableError(
            f"{node.key.upper()} {'BY NAME' if node.args.get('by_name') else 'ALL'}"
        )
    for side in "this", "expression":
        if isinstance(node.args[side], exp.Subquery):
            node.set(side, exp.select("*").from_(node.args[side]))
    return node


def _limit(node: Node, dialect: str | None) -> Node:
    options = node.args.get("limit_options")
    if options and (options.args.get("percent") or options.args.get("with_ties")):
        raise UntranslatableError(spelling(options, dialect).strip())
    if isinstance(node, exp.Fetch):
        return exp.Limit(expression=node.args.get("count") or exp.Literal.number(1))
    return node


def _unqualified(node: Node, dialect: str | None) -> Node:
    if isinstance(node, exp.Column) and node.name.lower() == "rownum":
        raise UntranslatableError("ROWNUM")
    for part in "db", "catalog", "hints":
        node.set(part, None)
    return node


def _star(node: Node, dialect: str | None) -> Node:
    if any(node.args.values()):
        raise UntranslatableError(spelling(node, dialect))
    return node


_RULES: dict[str, Callable[[Node, str | None], Node]] = {
    **dict.fromkeys(("cast", "trycast"), _cast),
    **dict.fromkeys(("like", "ilike"), _like),
    **dict.fromkeys(("union", "except", "intersect"), _set_operation),
    **dict.fromkeys(("limit", "fetch"), _limit),
    **dict.fromkeys(("table", "column"), _unqualified),
    "add": lambda node, _: call("add", node.left, node.right, 1),
    "sub": lambda node, _: call("add", node.left, node.right, -1),
    "concat": _concat,
    "escape": lambda node, dialect: _escaped_like(node.left, node.right, dialect),
    **dict.fromkeys(("national", "rawstring"), lambda node, _: exp.Literal.string(node.name)),
    "regexplike": lambda node, dialect: (
        call("search", node.this, node.expression) if dialect in _SEARCH_ANYWHERE else node
    ),
    "select": _select,
    "star": _star,
    "stddev": lambda node, dialect: call(
        "stddev_pop" if dialect == "mysql" else "stddev_samp", node.this
    ),
}
