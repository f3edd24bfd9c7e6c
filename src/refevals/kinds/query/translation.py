"""A query in the dialect of the engine that runs it, with the same meaning or not at all."""

import re
from functools import cache, lru_cache
from itertools import chain

from sqlglot import Dialect, ErrorLevel, exp
from sqlglot.errors import SqlglotError

from refevals.kinds.query import date_translation
from refevals.kinds.query.date_translation import spelling
from refevals.kinds.query.faults import QueryError, RejectedError, UntranslatableError
from refevals.kinds.query.parsing import Node, Query, function_name, grammar
from refevals.kinds.query.rewriting import rewritten

# SQLite would take these, or sqlglot drop them, and give other rows.
_MISREAD = re.compile(r"array|struct|explode|unnest|bracket|^dot$|sample|pivot|connect|json|^map")
_NEVER_SQLITES = (
    exp.AtTimeZone,
    exp.Lateral,
    exp.Rollup,
    exp.Cube,
    exp.GroupingSets,
    exp.WithinGroup,
)
_NOT_SQLITES = exp.ILike, exp.Interval, exp.Qualify, exp.Fetch, exp.Any, exp.All, *_NEVER_SQLITES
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
        return node.key == "trycast" or bool(node.to.is_type(*exp.DataType.TEMPORAL_TYPES))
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
        for node in tree.walk():
            if _MISREAD.search(node.key) and not (dialect is None and "json" in node.key):
                raise UntranslatableError(spelling(node, dialect))
        for node in reversed(list(holder.this.walk(bfs=False))):  # The parts before the whole
            parent, key, index = node.parent, node.arg_key, node.index
            if (new := rewritten(node, dialect)) is not node:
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
    return UntranslatableError(_construct(error.reason, query))


def _construct(reason: str, query: Query) -> str:
    """The part of a query that SQLite most likely stumbled over."""
    if unknown := re.match(r"no such (function|column): (?:refevals_)?(.*)", reason):
        return f"{unknown[2].upper()}()" if unknown[1] == "function" else f"the alias {unknown[2]}"
    inner_orders = (
        node.parent for node in query.having(exp.Order) if isinstance(node.parent, exp.Func)
    )
    foreign = (
        node for node in query.nodes if _is_foreign(node) and not isinstance(node, exp.Table)
    )
    if suspect := next(chain(query.having(*_NEVER_SQLITES), inner_orders), None):
        return spelling(suspect, query.dialect).strip()
    if near := re.match(r'near "(\w+)"', reason):
        return near[1].upper()
    suspect = next(foreign, None)
    return f"{spelling(suspect, query.dialect) if suspect else 'a construct'} ({reason})"


@cache
def _known_functions() -> set[str]:
    dialects = "postgres", "mysql", "tsql", "bigquery", "snowflake", "duckdb", "oracle"
    parsers = [grammar(each).parser_class for each in dialects]
    return {name for each in parsers for name in (*each.FUNCTIONS, *each.FUNCTION_PARSERS)}


@cache
def _with_backticks() -> Dialect:
    """SQLite takes a double-quoted name that no column has for a text, which hides a fault."""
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
