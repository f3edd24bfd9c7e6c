"""A query in the dialect of the engine that runs it, with the same meaning or not at all.

sqlglot does the syntax. What it would hand to SQLite with another meaning, such as dates, casts
and LIKE, is rewritten first, as calls of the functions in `engines/functions.py`.
"""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from sqlglot import Dialect, ErrorLevel, exp
from sqlglot.errors import SqlglotError

from refevals.kinds.query import date_translation
from refevals.kinds.query.date_translation import call, spelling
from refevals.kinds.query.faults import QueryError, RejectedError, UntranslatableError
from refevals.kinds.query.parsing import Node, Query, function_name, grammar

IGNORE_CASE = "mysql", "tsql", "doris", "starrocks"
"""The dialects whose texts are equal in any case, by default."""

_CUT_DECIMALS = None, "sqlite", "tsql", "spark", "spark2", "databricks", "hive", "clickhouse"
_ESCAPE_BY_BACKSLASH = "postgres", "redshift", "bigquery", "mysql", "spark", "databricks", "hive"
_COMPARISONS = {"eq": "eq", "neq": "ne", "gt": "gt", "gte": "ge", "lt": "lt", "lte": "le"}
_OURS = {
    *("left", "right", "reverse", "split_part", "median"),
    *("stddev_pop", "stddev_samp", "variance", "variance_pop"),
}
# SQLite would take these, or sqlglot drop them, and give other rows.
_MISREAD = re.compile(r"array|struct|explode|unnest|bracket|^dot$|sample|pivot|connect|json|^map")
_NOT_SQLITES = (
    *(exp.ILike, exp.Extract, exp.Interval, exp.Qualify, exp.Fetch, exp.Any, exp.All, exp.TryCast),
    *(exp.Lateral, exp.Rollup, exp.Cube, exp.GroupingSets, exp.WithinGroup, exp.SimilarTo),
)
_SQLITES = re.compile(
    r"""abs|and|avg|case|cast|chr|coalesce|collate|count|current_\w+|date|exists|format|greatest
    |group_concat|hex|if|j?s?on_?\w+|least|length|lower|max|min|nullif|or|rand|replace|round|sum
    |str_position|substring|time_to_str|trim|ts_or_ds_to_timestamp|typeof|unicode|upper
    |\w*rank|row_number|lag|lead|\w+_value|ntile|cume_dist""",
    re.VERBOSE,
)
# How SQLite words the faults that are faults in every dialect.
_INVALID_ANYWHERE = re.compile(
    r"no such (table|column)|ambiguous column|misuse of|aggregate functions are not|out of range"
    r"|same number of result columns|sub-select returns|term does not match|too big"
)


def is_native(query: Query) -> bool:
    """Whether SQLite can take it as it is. With no dialect named, it may be anybody's SQL."""
    if query.dialect is not None:
        return query.dialect == "sqlite"
    return "::" not in query.text and not any(map(_is_foreign, query.nodes))


def _is_foreign(node: Node) -> bool:
    if isinstance(node, exp.Cast):
        return bool(node.to.is_type(*exp.DataType.TEMPORAL_TYPES))
    if isinstance(node, exp.Anonymous):
        return node.name.lower() in date_translation.NOW
    if isinstance(node, exp.Func):
        return not _SQLITES.fullmatch(function_name(node))
    if isinstance(node, exp.Distinct | exp.Group | exp.Table):
        return any(map(node.args.get, ("on", "all", "db")))
    is_bracketed = isinstance(node, exp.Subquery) and isinstance(node.parent, exp.SetOperation)
    return is_bracketed or isinstance(node, _NOT_SQLITES)


@lru_cache(maxsize=512)
def for_sqlite(query: Query) -> str:
    return query.text if is_native(query) else to_sqlite(query.tree, query.dialect)


@lru_cache(maxsize=512)
def for_duckdb(query: Query) -> str:
    return query.text if query.dialect == "duckdb" else _write(query.tree.copy(), grammar("duckdb"))


def to_sqlite(tree: Node, dialect: str | None) -> str:
    holder = exp.Paren(this=tree.copy())
    if dialect != "sqlite":
        for node in reversed(list(holder.this.walk(bfs=False))):  # The parts before the whole
            parent, key, index = node.parent, node.arg_key, node.index
            if (new := _rewritten(node, dialect)) is not node:
                parent.set(key, new, index)
        if left := holder.find(exp.Interval):
            raise UntranslatableError(spelling(left, dialect))
    tree = holder.this.pop()
    return _write(tree, grammar(None) if dialect in (None, "sqlite") else _with_backticks())


def blame(error: QueryError, query: Query, *, is_trusted: bool) -> Exception:
    """Whether a query that SQLite refused is invalid, or only beyond our translation."""
    if not isinstance(error, RejectedError):
        return error
    unknown = re.match(r"no such (function|column): (.*)", error.reason)
    if _INVALID_ANYWHERE.search(error.reason):
        # Some dialects let one item of a select list use another's alias.
        aliases = {node.alias.lower() for node in query.having(exp.Alias)}
        if is_native(query) or not (unknown and unknown[2].lower() in aliases):
            return error
    elif is_native(query):
        is_others = unknown and query.dialect is None and unknown[2].upper() in _known_functions()
        if not (is_others or (is_trusted and (unknown or query.dialect is None))):
            return error
    if unknown:
        name = unknown[2].removeprefix("refevals_")
        return UntranslatableError(
            f"{name.upper()}()" if unknown[1] == "function" else f"the alias {name}"
        )
    near = re.match(r'near "(\w+)"', error.reason)
    suspects = (node for node in query.nodes if isinstance(node, _NOT_SQLITES) or _is_foreign(node))
    suspect = next((each for each in suspects if not isinstance(each, exp.Table)), None)
    if near:
        return UntranslatableError(near[1].upper())
    what = spelling(suspect, query.dialect) if suspect else "a construct"
    return UntranslatableError(f"{what} ({error.reason})")


@cache
def _known_functions() -> set[str]:
    dialects = "postgres", "mysql", "tsql", "bigquery", "snowflake", "duckdb", "oracle"
    parsers = [grammar(each).parser_class for each in dialects]
    return {name for each in parsers for name in (*each.FUNCTIONS, *each.FUNCTION_PARSERS)}


@cache
def _with_backticks() -> Dialect:
    """SQLite takes a double-quoted name for a text if no column has it, which would hide a fault."""
    sqlite = Dialect.get_or_raise("sqlite")
    sqlite.IDENTIFIER_START = sqlite.IDENTIFIER_END = "`"
    return sqlite


def _write(tree: Node, dialect: Dialect) -> str:
    quotes_all = dialect is _with_backticks()
    writer = dialect.generator(
        unsupported_level=ErrorLevel.RAISE, comments=False, identify=quotes_all
    )
    try:
        return str(writer.generate(tree, copy=False))
    except (SqlglotError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise UntranslatableError(f"what sqlglot reports as {str(error)!r}") from None


def _rewritten(node: Node, dialect: str | None) -> Node:
    if (new := date_translation.rewritten(node, dialect)) is not None:
        return new
    if rule := _RULES.get(node.key):
        return rule(node, dialect)
    if node.key in _COMPARISONS and isinstance(node.right, exp.Any | exp.All):
        return _quantified(node, dialect)
    if isinstance(node, exp.Func) and (name := function_name(node)) in _OURS:
        return call(name, *node.iter_expressions())
    if _MISREAD.search(node.key) and not (dialect is None and "json" in node.key):
        raise UntranslatableError(spelling(node, dialect))
    return node


def _cast(node: Node, dialect: str | None) -> Node:
    kind, sizes = node.to, [each.name for each in node.to.expressions]
    if kind.is_type(*exp.DataType.INTEGER_TYPES):
        return call("number", node.this, "cut" if dialect in _CUT_DECIMALS else "rounded")
    if kind.is_type(*exp.DataType.REAL_TYPES):
        return call("number", node.this, int(sizes[1]) if len(sizes) == 2 else "all")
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
    gathered: Node = exp.select("refevals_gathered(item)").from_("items")
    gathered = gathered.with_(exp.TableAlias(this="items", columns=["item"]), as_=inner)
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
    return node


def _aggregates(item: Node) -> bool:
    names = (each.name for each in item.find_all(exp.Anonymous))
    is_ours = any(
        name.startswith(("refevals_stddev", "refevals_var", "refevals_med")) for name in names
    )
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
    "national": lambda node, _: exp.Literal.string(node.name),
    "regexplike": lambda node, dialect: (
        call("search", node.this, node.expression)
        if dialect in ("postgres", "duckdb", "bigquery")
        else node
    ),
    "select": _select,
    "star": _star,
    "stddev": lambda node, dialect: call(
        "stddev_pop" if dialect == "mysql" else "stddev_samp", node.this
    ),
}
