"""Values that pass a column's CHECK, without which most made-up rows would be refused."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

from sqlglot import exp
from sqlglot.errors import SqlglotError

from refevals.kinds.query.engines.limits import LEAST_SECONDS, workers
from refevals.kinds.query.made_up.trials import evaluate
from refevals.kinds.query.made_up.values import Kind, to_try
from refevals.kinds.query.parsing import Node, statements
from refevals.running.workers import StoppedError

_MOST_VALUES = 13


def allowed_values(definition: str, column: str, kind: Kind) -> tuple[Any, ...]:
    """`definition` is the table's CREATE statement. Empty if the column has no check of its own."""
    return _allowed_values(definition, column, kind) if "check" in definition.lower() else ()


@lru_cache(maxsize=1_024)
def _allowed_values(definition: str, column: str, kind: Kind) -> tuple[Any, ...]:
    with suppress(SqlglotError, StoppedError):
        found = statements(definition, "sqlite")[0].find_all(exp.CheckColumnConstraint, exp.Check)
        if checks := [each.this for each in found if _columns(each) == {column}]:
            condition: Node = exp.and_(*checks)
            for node in condition.find_all(exp.Column):
                node.args = exp.column("value0").args
            literals = condition.find_all(exp.Literal)
            tried = to_try(
                kind, [each.name if each.is_string else float(each.name) for each in literals]
            )
            sql, rows = condition.sql("sqlite"), [(value,) for value in tried]
            truths = workers.call(evaluate, sql, rows, seconds=LEAST_SECONDS)
            allowed = [value for value, is_true in zip(tried, truths, strict=True) if is_true]
            return tuple(allowed[:: len(allowed) // (2 * _MOST_VALUES) + 1])
    return ()


def _columns(check: Node) -> set[str]:
    return {column.name.lower() for column in check.find_all(exp.Column)}
