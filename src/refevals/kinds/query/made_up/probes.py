"""Finding by trial the values at which a condition such as length(name) > 5 turns true."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from sqlglot import exp

from refevals.kinds.query.engines.limits import workers
from refevals.kinds.query.faults import QueryError, UntranslatableError
from refevals.kinds.query.made_up.trials import evaluate
from refevals.kinds.query.made_up.usage import Usage
from refevals.kinds.query.made_up.values import NOW, to_try
from refevals.kinds.query.names import Names
from refevals.kinds.query.parsing import Node
from refevals.kinds.query.results import Row
from refevals.kinds.query.schema import Place
from refevals.kinds.query.translation import to_sqlite
from refevals.running.workers import StoppedError

_ONE_ROWS_VALUE = exp.Min, exp.Max, exp.Sum, exp.Avg
# What the other columns of a condition hold while one is varied. For numbers that is 1.
_NEUTRAL = {"text": "x", "date": NOW[:10], "timestamp": NOW}
_SECONDS = 1
_MOST_PROBES, _MOST_COLUMNS, _MOST_EDGES, _MOST_PARTS = 60, 6, 6, 200


class Probes:
    def __init__(self, names: Names, usage: Usage, dialect: str | None) -> None:
        self._names, self._usage, self._dialect = names, usage, dialect
        self._left = _MOST_PROBES

    def value(self, node: Node) -> list[Any]:
        """That of an expression with no columns, such as date('now', '-1 day'), if it has one."""
        return self._evaluate(node, [()])

    def edges(self, condition: Node) -> Iterator[tuple[Place, Any, bool]]:
        """Values on both sides of where a spelt-out condition turns, and whether each meets it."""
        columns = list(condition.find_all(exp.Column))
        places = list(dict.fromkeys(column.meta.get("place") for column in columns))
        if None in places or condition.find(exp.Query, exp.AggFunc, exp.Window):
            return
        for column in columns:
            column.set("this", exp.to_identifier(f"value{places.index(column.meta['place'])}"))
        literals = condition.find_all(exp.Literal)
        constants = [value for each in literals for value in self._usage.constant(each)]
        kinds = list(map(self._usage.kind, places))
        neutral = [_NEUTRAL.get(kind, 1) for kind in kinds]
        for at, place in enumerate(places[:_MOST_COLUMNS]):
            tried = to_try(kinds[at], constants)
            rows = [(*neutral[:at], value, *neutral[at + 1 :]) for value in tried]
            truths = zip(tried, map(bool, self._evaluate(condition, rows)), strict=False)
            edges = [pair for pair in pairwise(truths) if pair[0][1] != pair[1][1]]
            for edge in edges[:: len(edges) // _MOST_EDGES + 1]:
                yield from ((place, value, is_true) for value, is_true in edge)
            if edges and at == 0:
                yield from ((*each, True) for each in zip(places[1:], neutral[1:], strict=True))

    def spelt_out(self, node: Node, *, keeps_sums: bool = False) -> Node:
        """A copy in terms of one row's columns, each of which is marked with its place."""
        parts = 0

        def copied(part: Any) -> Any:
            nonlocal parts
            if isinstance(part, list):
                return list(map(copied, part))
            if not isinstance(part, exp.Expr):
                return part
            if (parts := parts + 1) > _MOST_PARTS:
                return exp.null()
            if isinstance(part, _ONE_ROWS_VALUE) and not keeps_sums:
                return exp.Paren(this=copied(part.this))
            if self._names.is_text(part):
                return exp.Literal.string(part.name)
            origin = self._names.origin(part) if isinstance(part, exp.Column) else None
            if origin is None:
                return type(part)(**{name: copied(value) for name, value in part.args.items()})
            if origin.expressions:
                return exp.Paren(this=copied(origin.expressions[0]))
            marked = exp.column("value")
            marked.meta["place"] = origin.place
            return marked

        return copied(node)

    def _evaluate(self, node: Node, rows: list[Row]) -> list[Any]:
        """Empty if it cannot be worked out alone. A real fault shows when the query runs."""
        self._left -= 1
        try:
            if self._left >= 0:
                sql = to_sqlite(node, self._dialect)
                return workers.call(evaluate, sql, rows, seconds=_SECONDS)
        except StoppedError:
            self._left = 0
        except (QueryError, UntranslatableError):
            pass
        return []
