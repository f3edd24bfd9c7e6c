"""Mistakes that sqlglot forgives, and that translating a query would therefore mend."""

from collections.abc import Iterator
from itertools import pairwise

from sqlglot import exp
from sqlglot.tokenizer_core import Token

_ALLOW_A_LAST_COMMA = "bigquery", "clickhouse", "duckdb", "snowflake"
# By the names of sqlglot's tokens. The empty one is the end of the text.
_AFTER_A_LIST = "COMMA", "FROM", "WHERE", "HAVING", "ORDER_BY", "LIMIT", "R_PAREN", ""
_CLAUSES = {"WHERE": 1, "GROUP_BY": 2, "HAVING": 2, "ORDER_BY": 3, "LIMIT": 4}


def slips(nodes: list[exp.Expr], tokens: list[Token], dialect: str | None) -> Iterator[str]:
    kinds = [token.token_type.name for token in tokens]
    if kinds.count("L_PAREN") != kinds.count("R_PAREN"):
        yield "its brackets do not pair"
    if "COMMA" in kinds and dialect not in _ALLOW_A_LAST_COMMA:
        for kind, following in pairwise([*kinds, ""]):
            is_first = following == "COMMA" and kind in ("L_PAREN", "SELECT")
            if is_first or (kind == "COMMA" and following in _AFTER_A_LIST):
                yield "it has a comma too many"
    for node in nodes:
        is_empty_group = isinstance(node, exp.Group) and not any(node.args.values())
        if is_empty_group or (isinstance(node, exp.Select) and not node.expressions):
            yield f"its {node.key.upper()} names nothing"
    yield from _late_clauses(kinds)


def _late_clauses(kinds: list[str]) -> Iterator[str]:
    reached = [0]  # For each open bracket
    for kind in kinds:
        if kind == "L_PAREN":
            reached.append(0)
        elif kind == "R_PAREN":
            reached = reached[:-1] or [0]
        elif kind in ("SELECT", "FROM", "PIPE_GT"):
            reached[-1] = 0
        elif kind in _CLAUSES:
            if _CLAUSES[kind] < reached[-1]:
                yield f"its {kind.replace('_', ' ')} comes too late"
            reached[-1] = _CLAUSES[kind]
