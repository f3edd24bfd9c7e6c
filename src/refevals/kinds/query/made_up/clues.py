"""What the queries' conditions ask of made-up rows: which values, and how many rows."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from sqlglot import exp

from refevals.kinds.query.made_up import values
from refevals.kinds.query.made_up.probes import Probes
from refevals.kinds.query.made_up.usage import COMPARISONS, PATTERNS, Usage
from refevals.kinds.query.names import Names
from refevals.kinds.query.ordering import limit_and_offset
from refevals.kinds.query.parsing import Node, Query
from refevals.kinds.query.schema import Place

# Whether a value below, at and above the constant meets each comparison.
_MEETS = {
    "eq": (False, True, False),
    "neq": (True, False, True),
    "gt": (False, False, True),
    "gte": (False, True, True),
    "lt": (True, False, False),
    "lte": (True, True, False),
}
_TESTS = {_MEETS[test.key]: test for test in (exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE)}
_CHANGE_TEXTS = exp.Trim, exp.Lower, exp.Upper, exp.Substring, exp.Left


@dataclass
class Wanted:
    """Of one column. Dicts keep their order, as sets would not."""

    meeting: dict[Any, set[int]] = field(default_factory=dict)
    """Values that meet a condition on the column, and in which of the queries."""
    near: dict[Any, None] = field(default_factory=dict)
    """Values that just miss one."""
    sums: dict[float, None] = field(default_factory=dict)
    """What its sum is compared with, and the values beside that."""
    direction: int = 0
    """1 or -1 if all values further that way meet the condition too."""


class Clues:
    def __init__(self, names: Names, usage: Usage) -> None:
        self.wanted: dict[Place, Wanted] = defaultdict(Wanted)
        self.group_sizes: Counter[int] = Counter()
        """What counts are compared with: positive in the reference, and negative in the output."""
        self.lengths: Counter[int] = Counter()
        """Where LIMITs end, in the same way."""
        self.offsets: set[int] = set()
        self._names, self._usage = names, usage
        for number, query in enumerate(names.queries):
            self._number, self._sign = number, {0: 1, 1: -1}.get(number, 0)
            self._probes = Probes(names, usage, query.dialect)
            self._read(query)

    def _read(self, query: Query) -> None:
        for node in query.nodes:
            if isinstance(node, COMPARISONS):
                self._compared(node, node.left, node.key.removeprefix("nullsafe"), node.right)
            elif isinstance(node, exp.Between):
                self._compared(node, node.this, "gte", node.args["low"])
                self._compared(node, node.this, "lte", node.args["high"])
            elif isinstance(node, exp.In):
                for item in node.expressions:
                    self._compared(node, node.this, "eq", item)
            elif isinstance(node, exp.Case) and node.this:
                for branch in node.args["ifs"]:
                    self._compared(branch, node.this, "eq", branch.this)
            elif isinstance(node, PATTERNS):
                self._matched(node)
            elif isinstance(node, exp.Is) and isinstance(node.right, exp.Null):
                for place in self._names.places(node.left):
                    self._add(place, [None], not _is_negated(node))
            elif isinstance(node, exp.And) and not isinstance(node.parent, exp.And):
                self._joined(node)
            elif isinstance(node, exp.Func) and not isinstance(node, exp.Connector | exp.If):
                self._passed_to(node)
            elif isinstance(node, exp.Query):
                limit, offset = limit_and_offset(node)
                self.offsets |= {offset} if offset else set()
                if limit is not None:
                    self.lengths[limit + (offset or 0)] += self._sign

    def _add(self, place: Place, found: list[Any], is_meeting: bool) -> None:
        wanted = self.wanted[place]
        for value in found:
            if is_meeting:
                wanted.meeting.setdefault(value, set()).add(self._number)
            else:
                wanted.near[value] = None

    def _probe(self, test: Node, condition: Node) -> None:
        for place, value, is_true in self._probes.edges(condition):
            self._add(place, [value], is_true != _is_negated(test))

    def _joined(self, tests: Node) -> None:
        """A month and a year, say, which one value of a column must meet together."""
        by_column = defaultdict(list)
        for test in tests.flatten():
            columns = {
                place for each in test.find_all(exp.Column) for place in self._names.places(each)
            }
            if len(columns) == 1:
                by_column[columns.pop()].append(test)
        for same in by_column.values():
            if len(same) > 1 and any(each.find(*PATTERNS, exp.Func, exp.Mod) for each in same):
                self._probe(tests, exp.and_(*map(self._probes.spelt_out, same), copy=False))

    def _compared(self, test: Node, left: Node, comparison: str, right: Node) -> None:
        meets = _MEETS[comparison]
        if isinstance(left, exp.Tuple) and isinstance(right, exp.Tuple):
            for ours, theirs in zip(left.expressions, right.expressions, strict=False):
                self._compared(test, ours, comparison, theirs)
            return
        if self._is_fixed(left):
            left, right, meets = right, left, meets[::-1]
        meant = self._names.meaning(left)
        places = self._names.places(meant.this if isinstance(meant, exp.Sum | exp.Avg) else left)
        if self._is_fixed(right):
            constants = self._usage.constant(right) or self._probes.value(right)
            if places and constants:
                for place in places:
                    self._around(place, constants[0], meets, test, isinstance(meant, exp.Sum))
                return
            if self._counts(left):
                for size in filter(None, (values.as_kind(each, "integer") for each in constants)):
                    self.group_sizes[int(size)] += self._sign
                return
        elif places and self._names.places(right):
            return  # Two columns, which draw on the same values.
        sides = self._probes.spelt_out(left), self._probes.spelt_out(right)
        self._probe(test, _TESTS[meets](this=sides[0], expression=sides[1]))

    def _around(
        self, place: Place, constant: Any, meets: tuple[bool, ...], test: Node, is_sum: bool
    ) -> None:
        kind, is_negated = self._usage.kind(place), _is_negated(test)
        value = values.as_kind(constant, kind)
        if value is None:
            if kind in values.MOMENTS and constant is not None:
                self._add(place, values.to_try(kind, [constant])[::7], False)
            return
        sides = values.around(value, kind)
        if meets[0] == meets[2] and isinstance(value, str) and kind not in values.MOMENTS:
            sides = [], sides[1], []  # Any other text will do for "not equal".
        for side, is_met in zip(sides, meets, strict=True):
            self._add(place, side, is_met != is_negated)
        self.wanted[place].direction = (meets[2] - meets[0]) * (-1 if is_negated else 1)
        if is_sum and isinstance(value, int | float):
            self._add(place, [value // 2, value - value // 2], False)
            self.wanted[place].sums.update(dict.fromkeys(each for side in sides for each in side))

    def _matched(self, test: Node) -> None:
        places = self._names.places(test.left)
        is_plain = places and all(self._usage.kind(each) == "text" for each in places)
        if not (is_plain and self._is_fixed(test.right)):
            left, right = map(self._probes.spelt_out, (test.left, test.right))
            self._probe(test, type(test)(this=left, expression=right))
            return
        escape = test.parent.right.name if isinstance(test.parent, exp.Escape) else ""
        for pattern in self._usage.constant(test.right) or self._probes.value(test.right):
            wildcards = "*?" if isinstance(test, exp.Glob) else "%_"
            matching, others = values.for_pattern(str(pattern), wildcards[0], wildcards[1], escape)
            for place in places:
                self._add(place, matching, not _is_negated(test))
                self._add(place, others, False)

    def _passed_to(self, function: Node) -> None:
        """A function of a text must have something to do: a space to trim, a comma to replace."""
        arguments = list(function.iter_expressions())
        for place in (place for each in arguments for place in self._names.places(each)):
            if self._usage.kind(place) == "text":
                texts = (text for each in arguments for text in self._usage.constant(each))
                self._add(place, [f"x{text}y" for text in texts if isinstance(text, str)], False)
                if isinstance(function, _CHANGE_TEXTS):
                    self._add(place, ["Elm", " Elm ", "ELM", "Elm and many other trees"], False)

    def _is_fixed(self, node: Node) -> bool:
        if isinstance(node, exp.Literal):
            return True
        varying = node.find_all(exp.Column, exp.Star, exp.Query, exp.AggFunc, exp.Window, exp.Rand)
        return all(map(self._names.is_text, varying))

    def _counts(self, node: Node) -> bool:
        """Whether it is a number of rows, or a row's rank."""
        node = self._probes.spelt_out(node, keeps_sums=True).unnest()
        if isinstance(node, exp.Query):
            node = node.selects[0].unalias()
        if isinstance(node, exp.Sum):
            return isinstance(node.this, exp.Case | exp.If | exp.Predicate | exp.Literal)
        is_ratio = node.find(exp.Div)
        return not is_ratio and bool(node.find(exp.Count, exp.CountIf, exp.Window))


def _is_negated(test: Node) -> bool:
    is_negated = bool(test.args.get("negate"))
    while isinstance(test := test.parent, exp.Not | exp.Paren | exp.Connector | exp.Escape):
        is_negated ^= isinstance(test, exp.Not)
    return is_negated
