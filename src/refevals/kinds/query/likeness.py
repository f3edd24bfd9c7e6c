"""Whether two queries parse alike: the same but for aliases, case, brackets and harmless order."""

from collections.abc import Iterator
from typing import Any

from sqlglot import exp

from refevals.kinds.query.names import Names
from refevals.kinds.query.parsing import Node, Query

_MIRRORED = {"lt": "gt", "lte": "gte"}


def parse_alike(first: Query, second: Query, names: Names) -> bool:
    if first.text == second.text:
        return True
    try:
        return _Form(first, names).of(first.tree) == _Form(second, names).of(second.tree)
    except RecursionError:
        return False


class _Form:
    """Spells a tree in one way of the many that mean the same."""

    def __init__(self, query: Query, names: Names) -> None:
        self._query, self._names = query, names

    def of(self, node: Any) -> str:
        if isinstance(node, list):
            return ", ".join(map(self.of, node))
        if not isinstance(node, exp.Expr):
            return repr(node).lower()
        if isinstance(node, exp.Column):
            return self._column(node)
        if isinstance(node, exp.Identifier | exp.Var):
            return repr(node.name.lower())
        if isinstance(node, exp.Literal):
            return f"text {node.name!r}" if node.is_string else node.name
        if isinstance(node, exp.Paren) or (isinstance(node, exp.Alias) and self._is_last(node)):
            return self.of(node.this)
        if isinstance(node, exp.And | exp.Or):
            return f"{node.key}{sorted(map(self.of, _operands(node, type(node))))}"
        if isinstance(node, exp.EQ | exp.NEQ) and not node.find(exp.Any, exp.All):
            return f"{node.key}({', '.join(sorted([self.of(node.left), self.of(node.right)]))})"
        if isinstance(node, exp.GT | exp.GTE | exp.LT | exp.LTE):
            sides = [node.right, node.left] if node.key in _MIRRORED else [node.left, node.right]
            return f"{_MIRRORED.get(node.key, node.key)}({self.of(sides)})"
        if isinstance(node, exp.Count) and isinstance(node.this, exp.Star | exp.Literal):
            return "count(*)"
        return f"{node.key}({self._parts(node)})"

    def _parts(self, node: Node) -> str:
        parts = {name: value for name, value in node.args.items() if value or value == ""}
        spelt: dict[str, Any] = {}
        if (number := self._names.number(node)) is not None:
            spelt["alias"] = number, node.alias_column_names
        elif isinstance(node, exp.Select) and _has_plain_joins(node):
            joins, where = parts.pop("joins", []), parts.pop("where", None)
            tests = [where and where.this, *(join.args.get("on") for join in joins)]
            spelt["from_"] = sorted(self.of(each.this) for each in [parts["from_"], *joins])
            needed = (each for test in filter(None, tests) for each in _operands(test, exp.And))
            spelt["where"] = sorted(self.of(each) for each in needed if each != exp.true())
        elif isinstance(node, exp.In) and node.expressions:
            spelt["expressions"] = sorted(map(self.of, node.expressions))
        elif isinstance(parts.get("this"), str) and not isinstance(node, exp.Anonymous):
            spelt["this"] = repr(parts["this"])  # A text of a special kind, whose case counts
        spelt |= {name: self.of(value) for name, value in parts.items() if name not in spelt}
        return "; ".join(f"{name}={spelt[name]}" for name in sorted(spelt))

    def _is_last(self, alias: Node) -> bool:
        """Whether it names a column of the result, which no outer query can use."""
        return alias.parent is self._query.tree

    def _column(self, column: Node) -> str:
        if self._names.is_text(column):
            return f"text {column.name!r}"
        origin = self._names.origin(column)
        if origin is None:
            named = self._names.sources(column.parent_select)
            source = next((each for each in named if each.node.alias_or_name == column.table), None)
            owner = (source.table, self._names.number(source.node)) if source else column.table
            return f"{owner}.{column.name!r}".lower()
        if origin.source is None:
            return self.of(origin.expressions[0])
        number = self._names.number(origin.source.node)
        return f"{origin.source.table}#{number}.{column.name.lower()!r}"


def _operands(node: Node, kind: Node) -> Iterator[Node]:
    rest = [node]
    while rest:
        node = rest.pop()
        if isinstance(node, exp.Paren):
            rest.append(node.this)
        elif type(node) is kind:
            rest += node.left, node.right
        else:
            yield node


def _has_plain_joins(select: Node) -> bool:
    """Whether its tables may come in any order, and its conditions stand in ON or in WHERE."""
    joins = select.args.get("joins") or []
    is_plain = all(
        join.kind in ("", "INNER", "CROSS")
        and not (join.side or join.method or join.args.get("using"))
        for join in joins
    )
    return is_plain and bool(select.args.get("from_")) and not (joins and select.is_star)
