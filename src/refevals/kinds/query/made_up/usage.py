"""How two queries use their columns: which are compared with which, and what each must hold."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import Any

from sqlglot import exp

from refevals.kinds.query.made_up.values import Kind, is_moment
from refevals.kinds.query.names import Names, branches
from refevals.kinds.query.parsing import Node, function_name
from refevals.kinds.query.schema import Place

COMPARISONS = exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.NullSafeEQ, exp.NullSafeNEQ
PATTERNS = exp.Like, exp.ILike, exp.Glob

# By the names of SQL's types and functions, of which the first to match counts.
_TYPES: dict[Kind, str] = {
    "timestamp": "datetime|timestamp",
    "date": "date",
    "boolean": r"bool|^bit\b",
    "integer": r"(?<!po)int(?!erval)|serial|year",
    "text": "char|text|clob|string|uuid",
    "real": "real|floa|doub|dec|numeric|money",
}
_USES: dict[Kind, str] = {
    "date": r"date|time|julianday|unixepoch|^(extract|year|quarter|month|week|day\w*|age|to_char)$",
    "timestamp": "^(hour|minute|second)$",
    "text": r"lower|upper|trim|length|substr|str_position|replace|concat|dpipe|left|right|split",
    "number": "^(sum|avg|total|abs|round|floor|ceil|mul|div|mod|neg|pow|sqrt|stddev|median)",
}
_GIVE_TIMES = "current_timestamp", "now", "datetime"
_GIVE_NUMBERS = "extract", "year", "month", "date_diff", "datediff", "julianday", "length"
_PRIORITY: list[Kind] = ["timestamp", "date", "text", "boolean", "number"]
# "id", "user_id" or "UserID", but not "paid".
_IDENTIFIER = re.compile(r"(?i:(^|_)u?id)$|[a-z]I[Dd]$")


class Usage:
    def __init__(self, names: Names) -> None:
        self._names = names
        self._leaders: dict[Place, Place] = {}
        self._uses: dict[Place, set[Kind]] = defaultdict(set)
        self.joins = list(self._joins())
        """The pairs of columns that are tested for being equal."""
        for first, second in (*self.joins, *self._other_links()):
            self._leaders[self.group(first)] = self.group(second)
        for column in names.having(exp.Column):
            if use := self._use(column):
                for place in names.places(column):
                    self._uses[self.group(place)].add(use)

    def group(self, place: Place) -> Place:
        """One column that stands for all whose values must meet."""
        while (leader := self._leaders.get(place, place)) != place:
            self._leaders[place] = self._leaders.get(leader, leader)  # Shorter for next time
            place = leader
        return place

    def kind(self, place: Place) -> Kind:
        uses = self._uses[self.group(place)]
        used = next((kind for kind in _PRIORITY if kind in uses), None)
        column = self._names.tables[place[0]].columns[place[1]]
        declared = _matching(_TYPES, column.declared.lower())
        if declared == "text":
            return (
                used if used in ("date", "timestamp") else "digits" if used == "number" else "text"
            )
        if declared:
            return declared
        if used in (None, "number") and is_identifier(column.name):
            return "integer"
        return used or "text"

    def constant(self, node: Node) -> list[Any]:
        """Its value, if it is a literal."""
        while isinstance(node, exp.Paren | exp.Collate):
            node = node.this
        if (
            isinstance(node, exp.National | exp.RawString)
            or node.is_string
            or self._names.is_text(node)
        ):
            return [node.name]
        if isinstance(node, exp.Boolean):
            return [int(node.this)]
        if node.is_number:
            try:
                return [node.to_py() if node.is_int else float(node.to_py())]
            except (ValueError, ArithmeticError):
                return []
        return []

    def _joins(self) -> Iterator[tuple[Place, Place]]:
        names = self._names
        for test in names.having(exp.EQ, exp.In):
            other = test.args.get("query") or test.args.get("expression")
            yield from ((a, b) for a in names.places(test.this) for b in names.places(other))
        for join in names.having(exp.Join):
            sources = names.sources(join.parent)
            shared = [each.name.lower() for each in join.args.get("using") or ()]
            if join.method == "NATURAL" and join.this.name.lower() in names.tables:
                shared = list(names.tables[join.this.name.lower()].columns)
            for name in shared:
                found = (each for source in sources for each in names.outputs(source, name))
                places = [each.place for each in found if each.place and names.exists(each)]
                yield from pairwise(places)

    def _other_links(self) -> Iterator[tuple[Place, Place]]:
        names = self._names
        for name, table in names.tables.items():
            for ours, parent, theirs in table.foreign_keys:
                yield from (((name, a), (parent, b)) for a, b in zip(ours, theirs, strict=True))
        rows = [list(test.iter_expressions()) for test in names.having(*COMPARISONS, exp.Between)]
        rows += [list(each.iter_expressions()) for each in names.having(exp.Coalesce)]
        operations = names.having(exp.SetOperation)
        for operation in (
            each for each in operations if not isinstance(each.parent, exp.SetOperation)
        ):
            rows += zip(*(select.expressions for select in branches(operation)), strict=False)  # type: ignore[arg-type]
        for row in rows:
            places = [place for node in row for place in self._inside(node)]
            yield from pairwise(places)

    def _inside(self, node: Node) -> list[Place]:
        """Also through a function of one column, as in lower(a) = lower(b)."""
        while isinstance(node, exp.Lower | exp.Upper | exp.Trim | exp.Cast | exp.Date | exp.Avg):
            node = node.this
        return self._names.places(node)

    def _use(self, node: Node) -> Kind | None:
        while isinstance(node.parent, exp.Paren | exp.Min | exp.Max | exp.Distinct | exp.Coalesce):
            node = node.parent
        parent = node.parent
        others = [each for each in islice(parent.iter_expressions(), 5) if each is not node]
        if isinstance(parent, PATTERNS):
            return "date" if re.match(r"\d{4}-\d\d", parent.right.name) else "text"
        if isinstance(parent, (*COMPARISONS, exp.Between, exp.In, exp.Is, exp.Case)):
            return next(filter(None, map(self._kind_of, others)), None)
        if isinstance(parent, exp.Where | exp.And | exp.Or | exp.Not | exp.CountIf) or (
            isinstance(parent, exp.If) and node.arg_key == "this"
        ):
            return "boolean"
        if isinstance(parent, exp.Cast | exp.Date | exp.TsOrDsToDate):
            return self._use_by_cast(parent)
        if isinstance(parent, exp.Add | exp.Sub):
            return self._kind_of(others[0]) or "number"
        if isinstance(parent, exp.Func | exp.Binary):
            name = function_name(parent) if isinstance(parent, exp.Func) else parent.key
            use = _matching(_USES, name)
            about_hours = use == "date" and re.search("(?i:hour|minute)|%H", parent.sql())
            return "timestamp" if about_hours else use
        return None

    def _use_by_cast(self, cast: Node) -> Kind | None:
        """To take the date of a column suggests that it has times of day too."""
        if not isinstance(cast, exp.Cast):
            is_written = not isinstance(cast.parent, exp.Func) and not cast.expressions
            return "timestamp" if is_written else "date"
        kind = _matching(_TYPES, cast.to.this.name.lower())
        return (
            "timestamp" if kind in ("date", "timestamp") else None if kind == "text" else "number"
        )

    def _kind_of(self, other: Node) -> Kind | None:
        """What a column must be, to be compared with this."""
        if isinstance(other, exp.Boolean):
            return "boolean"
        for value in self.constant(other):
            if is_moment(value):
                return "date" if len(value) == len("2024-01-31") else "timestamp"
            is_number = not isinstance(value, str) or re.fullmatch(r"0|[1-9]\d{0,14}", value)
            return "number" if is_number else "text"
        if isinstance(other, exp.Func) and function_name(other) in _GIVE_TIMES:
            return "timestamp"
        if isinstance(other, exp.DateAdd | exp.DateSub):
            return self._kind_of(other.this) or "date"
        if isinstance(other, exp.Cast):
            return "date" if other.to.is_type(*exp.DataType.TEMPORAL_TYPES) else None
        if isinstance(other, exp.Interval):
            return "date"
        if isinstance(other, exp.Add | exp.Sub | exp.Paren):
            return self._kind_of(other.this) or self._kind_of(
                other.args.get("expression") or exp.null()
            )
        if isinstance(other, exp.Func):
            name = function_name(other)
            if name in _GIVE_NUMBERS:
                return "number"
            return None if name == "time_to_str" else _matching(_USES, name)
        return None


def is_identifier(column: str) -> bool:
    return _IDENTIFIER.search(column) is not None


def _matching(patterns: dict[Kind, str], name: str) -> Kind | None:
    return next((kind for kind, pattern in patterns.items() if re.search(pattern, name)), None)
