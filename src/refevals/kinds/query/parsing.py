"""From a text to one read-only query."""

import logging
import re
import threading
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from itertools import accumulate
from typing import Any

from sqlglot import Dialect, exp
from sqlglot.errors import ParseError, SqlglotError
from sqlglot.tokenizer_core import Token, TokenType

from refevals.kinds.query.engines.limits import LEAST_SECONDS, LONGEST_QUERY, workers
from refevals.kinds.query.faults import QueryError
from refevals.kinds.query.slips import slips
from refevals.running.workers import StoppedError

Node = Any
"""A part of sqlglot's tree, whose parts are too loosely typed to be worth naming."""

_WRITING = exp.DML, exp.DDL, exp.Into, exp.Lock, exp.Command, exp.Drop, exp.NextValueFor
# Functions that change something, wait, run other SQL, or reach files or the network.
_UNSAFE_FUNCTION = re.compile(
    r"""load_(extension|file) | (read|write)file | edit | fts3_tokenizer | read_\w+ | sniff_csv
    | parquet_\w+ | (?!json_)\w+_(scan|attach|query|execute) | query(_table)? | getenv
    | (force_)?checkpoint | json_execute_serialized_sql
    | (en|dis)able_(logging|profiling) | (next|set)val | set_config | dblink\w* | lo_\w+
    | pg_(?!typeof)\w+ | query_to_xml\w* | sleep | benchmark | (get|release)_lock
    | open(rowset|query|datasource) | (xp|sp|utl|dbms)_\w+ | system\$\w+ | sys_(exec|eval)
    | (java_method|reflect) | http(_\w+)?""",
    re.VERBOSE,
)
_UNSAFE_TABLE = re.compile(r"glob|file|url|s3|hdfs|remote\w*|executable|mysql|postgresql|sqlite")
# DuckDB takes the name of a file for a table, with or without quotes: FROM sales.csv
_FILE = re.compile(r"[/\\]|\.(csv|tsv|jsonl?|ndjson|parquet|gz|zst|xlsx|duckdb)$", re.IGNORECASE)
_DEPTHS = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
_MOST_LEVELS, _SAFE_LEVELS, _SAFE_JOINS = 100, 7, 9
_TOP = re.compile(r"\bselect\s+(distinct\s+)?top\s*[\d(]", re.IGNORECASE)

_parsing = threading.local()
# sqlglot logs the statements that it does not know, which here are merely wrong outputs.
logging.getLogger("sqlglot").addFilter(lambda _: not getattr(_parsing, "is_quiet", False))


@dataclass(frozen=True)
class Query:
    text: str
    """As it was written, without its comments and its semicolon."""
    dialect: str | None
    tree: Node = field(compare=False)
    """Shared by all who parse this text. Copy it before changing it."""

    @cached_property
    def nodes(self) -> list[Node]:
        return list(self.tree.walk())

    def having(self, *kinds: type) -> list[Node]:
        return [node for node in self.nodes if isinstance(node, kinds)]

    def rewritten(self, tree: Node) -> "Query":
        return Query(tree.sql(grammar(self.dialect), comments=False), self.dialect, tree)


@cache
def grammar(dialect: str | None) -> Dialect:
    return Dialect.get_or_raise(dialect or "sqlite")


def parse(text: str, dialect: str | None) -> Query:
    found = _parse_once(text, dialect)
    if isinstance(found, str):
        raise QueryError(found)
    return found


def is_sql(text: str, dialect: str | None) -> bool:
    """Whether it parses, as a query or as anything else."""
    return not _is_invalid(_parse_once(text, dialect))


def statements(text: str, dialect: str | None, tokens: list[Token] | None = None) -> list[Node]:
    _parsing.is_quiet = True
    try:
        trees = grammar(dialect).parser().parse(tokens or grammar(dialect).tokenize(text), text)
    finally:
        _parsing.is_quiet = False
    return [tree for tree in trees if tree and not isinstance(tree, exp.Semicolon)]


def function_name(node: Node) -> str:
    return str(node.name if isinstance(node, exp.Anonymous) else node.sql_name()).lower()


@lru_cache(maxsize=512)
def _parse_once(text: str, dialect: str | None) -> Query | str:
    """The query, or what is wrong with it. With no dialect named, it may be in a common one."""
    found = _attempt(text, dialect)
    if dialect is None and _is_invalid(found):
        others = ["tsql"] if _TOP.search(text) else ["postgres", "mysql"]
        attempts = (_attempt(text, other) for other in others)
        return next((each for each in attempts if isinstance(each, Query)), found)
    return found


def _is_invalid(found: Query | str) -> bool:
    return isinstance(found, str) and found.startswith("is not valid")


def _attempt(text: str, dialect: str | None) -> Query | str:
    try:
        return _parse(text, dialect)
    except QueryError as error:
        return str(error)
    except ParseError as error:
        place = error.errors[0].get("highlight") if error.errors else None
        return f"is not valid SQL near {place!r:.60}" if place else "is not valid SQL"
    except RecursionError:
        return "is nested too deeply"
    except (SqlglotError, AttributeError, LookupError, TypeError, ValueError):
        return "is not valid SQL"  # Such as a quote that never closes.


def _parse(text: str, dialect: str | None) -> Query:
    if len(text) > LONGEST_QUERY:
        raise QueryError(f"is longer than the limit of {LONGEST_QUERY:,} characters")
    text.encode()  # Half of a surrogate pair is no character, and no database takes it.
    tokens = grammar(dialect).tokenize(text)
    _require_quick_parse(text, dialect, tokens)
    trees = statements(text, dialect, tokens)
    if len(trees) != 1:
        raise QueryError(f"holds {len(trees)} statements, and only a single query is run")
    tree = trees[0]
    while isinstance(tree, exp.Subquery) and not any(map(tree.args.get, ("order", "limit"))):
        tree = tree.this
    tokens = [token for token in tokens if token.token_type is not TokenType.SEMICOLON]
    if not isinstance(tree, exp.Query | exp.Values):
        if isinstance(tree, exp.Condition | exp.Alias) and not tokens[0].text.isupper():
            raise QueryError("is not valid SQL")
        verb = tree.key if isinstance(tree, exp.DML) else tokens[0].text
        raise QueryError(f"is no read-only query but {verb.upper():.20}, so it is not run")
    query = Query(_without_comments(text, tokens), dialect, tree)
    _require_read_only(query)
    if slip := next(slips(query.nodes, tokens, dialect), None):
        raise QueryError(f"is not valid SQL, since {slip}")
    return query


def _require_quick_parse(text: str, dialect: str | None, tokens: list[Token]) -> None:
    """sqlglot's time can double with each bracket or JOIN, so a worker tries such texts first."""
    if sum(map(text.count, "([{")) <= _SAFE_LEVELS and text.lower().count("join") <= _SAFE_JOINS:
        return
    marks = (token.text for token in tokens if token.token_type is not TokenType.STRING)
    levels = max(accumulate(_DEPTHS.get(mark, 0) for mark in marks), default=0)
    if levels > _MOST_LEVELS:
        raise RecursionError
    joins = sum(token.token_type is TokenType.JOIN for token in tokens)
    if levels > _SAFE_LEVELS or joins > _SAFE_JOINS:
        try:
            workers.call(_try_to_parse, text, dialect, seconds=LEAST_SECONDS)
        except StoppedError:
            raise QueryError(f"takes more than {LEAST_SECONDS} s to parse") from None


def _try_to_parse(text: str, dialect: str | None) -> None:
    try:
        statements(text, dialect)
    except Exception:  # The caller parses it again, and meets the error itself.
        return


def _without_comments(text: str, tokens: list[Token]) -> str:
    """A database may read comments in another way than we did. MySQL even runs some."""
    if "--" not in text and "/*" not in text and "#" not in text and "//" not in text:
        return text[tokens[0].start : tokens[-1].end + 1]
    pieces: list[str] = []
    position = tokens[0].start
    for token in tokens:
        if token.token_type is not TokenType.HINT and token.end >= position:
            gap = text[position : token.start]
            pieces += " " if gap.strip() else gap, text[max(token.start, position) : token.end + 1]
            position = token.end + 1
    return "".join(pieces)


def _require_read_only(query: Query) -> None:
    for node in query.nodes:
        if isinstance(node, _WRITING):
            what = "FOR UPDATE" if isinstance(node, exp.Lock) else node.key.upper()
            raise QueryError(f"is not read-only, since it has {what}, so it is not run")
        if isinstance(node, exp.Anonymous | exp.Table) or node.key.startswith("read"):
            _require_harmless(node)


def _require_harmless(node: Node) -> None:
    if not isinstance(node, exp.Table):
        name = function_name(node)
        is_table = isinstance(node.parent, exp.Table)
        if _UNSAFE_FUNCTION.fullmatch(name) or (is_table and _UNSAFE_TABLE.fullmatch(name)):
            raise QueryError(
                f"calls {name:.60}(), which reaches beyond the tables, so it is not run"
            )
    elif _FILE.search(path := ".".join(part.name for part in node.parts)):
        raise QueryError(f"reads the file {path!r:.80}, so it is not run")
