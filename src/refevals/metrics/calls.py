"""Whether a reply makes the tool calls that the reference has."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, NamedTuple

from refevals.data.case import Case, Pair
from refevals.data.messages import Call
from refevals.data.replies import CallsReading
from refevals.kinds.leaf import LeafReader
from refevals.metrics.alignment import Aligner, Alignment
from refevals.metrics.faults import Fault, shown, stored, under_headings
from refevals.metrics.graders import GradedFields
from refevals.metrics.item_pairs import ItemPairs
from refevals.metrics.likeness import Likeness
from refevals.metrics.pairing_limit import PairingLimit
from refevals.metrics.paths import as_names, plain_path, without
from refevals.scoring.metric import Measurement

Verdict = Literal["right", "wrong arguments", "out of order", "missing", "extra", "allowed"]

_LONGEST_NAME = 80


class JudgedCall(NamedTuple):
    """A call of either side, or of both. Reports store these fields, in this order."""

    name: str
    verdict: Verdict
    made: int | None
    """Its position among the output's calls."""
    expected: int | None
    faults: Sequence[Fault] = ()
    """They start at the arguments. A missing or extra call has one, which holds them all."""

    @property
    def is_fine(self) -> bool:
        return self.verdict in ("right", "allowed")


class _Tool(NamedTuple):
    """The calls of one tool: where each side has them, and how they are paired."""

    made: list[int]
    expected: list[int]
    pairs: ItemPairs[Alignment]


@dataclass(frozen=True, kw_only=True)
class ToolCallMatch(GradedFields):
    """Whether the reply, or a whole conversation, makes the reference's tool calls.

    Calls are paired one to one. The name and every argument must match. Values compare as in
    field_f1, and a list inside an argument keeps its order.

    Options:
        ordered: The calls must also come in the reference's order.
        allow_extra: True allows any further calls, and a list of names those of these tools.
        ignore: Arguments that do not count, as in ["query", "search.limit"]. A path may begin
            with its tool's name. ["*"] compares names alone, and ["search.*"] that of one tool.
        fields: An evaluator for each of some arguments, as in {"search.query": answer_match}.
            The argument matches if it gets the best score.
    """

    name = "tool_call_match"
    reads = CallsReading
    best, worst = True, False
    ordered: bool = False
    allow_extra: bool | Sequence[str] = False
    ignore: Sequence[str] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "ignore", as_names("ignore", self.ignore or (), "query") or None)
        if not isinstance(self.allow_extra, bool):
            tools = as_names("allow_extra", self.allow_extra, "search")
            object.__setattr__(self, "allow_extra", tools or False)

    def measure_pair(self, pair: Pair[Any]) -> Measurement:
        calls = self._judge(pair.output, pair.references[0], pair.case)
        comment = _about_faults(calls)
        passes = comment is None
        if passes and self.explain:
            comment = "Every call matches." if calls else "No call is expected, and none is made."
        return Measurement((passes,), comment, details=_details(calls))

    def measure_unanswered(self, pair: Pair[Any]) -> Measurement:
        missing = [_missing(call, at) for at, call in enumerate(pair.references[0])]
        return Measurement((False,), details=_details(missing))

    def _judge(self, made: Sequence[Call], expected: Sequence[Call], row: Case) -> list[JudgedCall]:
        """The output's calls as they were made, and then those that are missing."""
        tools = self._tools(made, expected, row)
        is_in_order = self.ordered and _pair_in_order(tools, made, expected)
        paired: dict[int, JudgedCall] = {}
        for name, tool in tools.items():
            if not is_in_order:
                if not self.fields:  # An evaluator may fail even a copy of the reference.
                    tool.pairs.pair_identical()
                tool.pairs.pair_equal()
                tool.pairs.pair_alike()
            for j, i in tool.pairs.partners.items():
                faults = tool.pairs.comparison(i, j).faults
                verdict: Verdict = "wrong arguments" if faults else "right"
                paired[tool.made[i]] = JudgedCall(
                    name, verdict, tool.made[i], tool.expected[j], faults
                )
        calls = [paired.get(at) or self._extra(call, at) for at, call in enumerate(made)]
        if self.ordered and not is_in_order:
            calls = _with_order(calls)
        found = {call.expected for call in paired.values()}
        return calls + [_missing(call, at) for at, call in enumerate(expected) if at not in found]

    def _tools(self, made: Sequence[Call], expected: Sequence[Call], row: Case) -> dict[str, _Tool]:
        positions: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, calls in enumerate((made, expected)):
            for at, call in enumerate(calls):
                positions[call["name"]][side].append(at)
        leaf, graders = LeafReader(), self.graders(row)
        limit = PairingLimit(list(expected), is_graded=bool(graders))
        tools = {}
        for name, (ours, theirs) in positions.items():
            # A path that names the tool is the longer, and wins over one that does not.
            own = {_inside(name, path): graders[path] for path in sorted(graders, key=len)}
            arguments = self._counted_arguments(name)
            pairs = Aligner(Likeness(leaf, True, own), limit).whole_items(
                [arguments(made[at]) for at in ours], [arguments(expected[at]) for at in theirs]
            )
            tools[name] = _Tool(ours, theirs, pairs)
        return tools

    def _counted_arguments(self, tool: str) -> Callable[[Call], Any]:
        if not self.ignore:
            return lambda call: call["args"]
        if "*" in self.ignore or f"{tool}.*" in self.ignore:
            return lambda call: {}
        paths = set(map(plain_path, self.ignore))
        paths |= {_inside(tool, path) for path in paths}
        return lambda call: without(call["args"], paths, set())

    def _extra(self, call: Call, at: int) -> JudgedCall:
        allowed = self.allow_extra
        if allowed if isinstance(allowed, bool) else call["name"] in allowed:
            return JudgedCall(call["name"], "allowed", at, None)
        fault = Fault("", (), None, call["args"] or {}, None)
        return JudgedCall(call["name"], "extra", at, None, [fault])


def about_wrong_calls(made: Sequence[Call], expected: Sequence[Call]) -> str | None:
    """What tool_call_match says with its default options, or None if the calls match."""
    pair: Pair[Any] = Pair(list(made), [list(expected)], Case(made, expected))
    return _with_defaults().measure_pair(pair).comment


def judged_calls(details: Mapping[str, Any]) -> list[JudgedCall]:
    """From a row's details."""
    return [
        JudgedCall(name, verdict, made, expected, list(map(Fault._make, faults)))
        for name, verdict, made, expected, faults in details["calls"]
    ]


@cache
def _with_defaults() -> ToolCallMatch:
    return ToolCallMatch()


def _inside(tool: str, path: str) -> str:
    return path.removeprefix(f"{tool}.")


def _missing(call: Call, at: int) -> JudgedCall:
    fault = Fault("", None, (), None, call["args"] or {})
    return JudgedCall(call["name"], "missing", None, at, [fault])


def _pair_in_order(
    tools: Mapping[str, _Tool], made: Sequence[Call], expected: Sequence[Call]
) -> bool:
    """Give each expected call the next one that equals it, if that leaves none without."""
    numbers = {at: i for tool in tools.values() for i, at in enumerate(tool.made)}
    found: dict[str, list[tuple[int, int]]] = defaultdict(list)
    later = iter(enumerate(made))
    for wanted in expected:
        name = wanted["name"]
        pairs, j = tools[name].pairs, len(found[name])
        rivals = (numbers[at] for at, call in later if call["name"] == name)
        if (i := next((i for i in rivals if pairs.comparison(i, j).is_equal), None)) is None:
            return False
        found[name].append((i, j))
    for name, chosen in found.items():
        tools[name].pairs.take(chosen)
    return True


def _with_order(calls: Sequence[JudgedCall]) -> list[JudgedCall]:
    """A right call is out of order if it is made before one that should have come first."""
    earliest_later, marked = float("inf"), []
    for call in reversed(calls):
        if call.verdict == "right" and call.expected is not None:
            if call.expected > earliest_later:
                call = call._replace(verdict="out of order")
            else:
                earliest_later = call.expected
        marked.append(call)
    return marked[::-1]


def _details(calls: Sequence[JudgedCall]) -> dict[str, Any]:
    return {"calls": tuple((*call[:-1], stored(call.faults)) for call in calls)}


def _about_faults(calls: Sequence[JudgedCall]) -> str | None:
    groups: dict[str, list[str]] = defaultdict(list)
    for call in calls:
        name = call.name[:_LONGEST_NAME]
        if call.verdict == "wrong arguments":
            groups["Wrong arguments"] += [_about_argument(name, fault) for fault in call.faults]
        elif call.verdict == "out of order":
            groups["Called too early"].append(name)
        elif not call.is_fine:
            [fault] = call.faults
            arguments = fault.output or fault.reference
            heading = f"{call.verdict.capitalize()} calls"
            groups[heading].append(f"{name}({shown(arguments) if arguments else ''})")
    return under_headings(groups) or None


def _about_argument(tool: str, fault: Fault) -> str:
    state = "" if fault.kind == "wrong" else f"{fault.kind}: "
    return f"{argument_place(tool, fault)} ({state}{fault.values})"


def argument_place(tool: str, fault: Fault) -> str:
    """Such as route.stops[1]."""
    return f"{tool}.{fault.place}" if fault.place else tool
