"""How each tool was called, from the rows of tool_call_match."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from refevals._errors import require
from refevals.metrics.calls import JudgedCall, ToolCallMatch, judged_calls
from refevals.report.tallies import tally_grid
from refevals.report.views.exports import Sectioned
from refevals.report.views.view import Grid, Section, Selection, shorten
from refevals.scoring.column import Column

_MOST_LINES = 30
_LONGEST_ARGUMENT = 80
_OUTCOMES = {
    "right": "is right",
    "wrong arguments": "has wrong arguments",
    "missing": "is missing",
    "extra": "is extra",
    "out of order": "is out of order",
}


class ToolScores(NamedTuple):
    """Counts of one tool's calls over all rows."""

    right: int
    wrong_arguments: int
    missing: int
    extra: int
    out_of_order: int
    arguments: Mapping[str, int]
    """For each argument's dotted path, the calls in which it was wrong, missing or extra."""

    @property
    def accuracy(self) -> float:
        return self.right / (self.right + _faults(self))


class ToolAccuracy(Sectioned, Mapping[str, ToolScores]):
    """What `report.tools(name)` gives: each tool's figures, the least accurate first.

    A call that `allow_extra` allows does not count, nor does a row with an error.
    """

    def __init__(self, _name: str, _column: Column) -> None:
        require(
            has_tools(_column),
            f"{_name!r} is not a tool_call_match, so it has no tools. Add one to the suite.",
        )
        self._name, self._column = _name, _column
        verdicts: dict[str, Counter[str]] = defaultdict(Counter)
        arguments: dict[str, Counter[str]] = defaultdict(Counter)
        for _, call in self._calls():
            verdicts[call.name][call.verdict] += 1
            arguments[call.name].update(_wrong_arguments(call))
        scores = {
            tool: ToolScores._make([*map(counts.__getitem__, _OUTCOMES), dict(wrong)])
            for tool, counts in verdicts.items()
            for wrong in [arguments[tool].most_common()]
        }
        self._tools = dict(sorted(scores.items(), key=_worst_first))

    def __getitem__(self, tool: str) -> ToolScores:
        return self._tools[tool]

    def __iter__(self) -> Iterator[str]:
        return iter(self._tools)

    def __len__(self) -> int:
        return len(self._tools)

    def _calls(self) -> Iterator[tuple[int, JudgedCall]]:
        for row, details in self._column.details.items():
            if row not in self._column.errors:
                yield from (
                    (row, each) for each in judged_calls(details) if each.verdict != "allowed"
                )

    def _sections(self) -> list[Section]:
        has_order = any(each.out_of_order for each in self.values())
        outcomes = dict(list(_OUTCOMES.items())[: None if has_order else -1])
        lines = [
            (tool, each.accuracy, each[:-1] if has_order else each[:-2])
            for tool, each in self._most_telling()
        ]
        found = (
            (row, call.name, [call.verdict == each for each in outcomes])
            for row, call in self._calls()
        )
        grid = tally_grid(self._name, "tool", outcomes, lines, found)
        tools = Section(f"{self._name}: tools, worst first", grid, _left_out(len(self), "tools"))
        return (
            [tools, self._arguments()] if any(each.arguments for each in self.values()) else [tools]
        )

    def _arguments(self) -> Section:
        rows = defaultdict(list)
        for row, call in self._calls():
            for path in _wrong_arguments(call):
                rows[call.name, path].append(row)
        cells, line_rows = [], []
        for (tool, path), found in sorted(rows.items(), key=lambda each: -len(each[1]))[
            :_MOST_LINES
        ]:
            argument = f"{tool}.{path}" if path else f"{tool} (all arguments)"
            cells.append([shorten(argument, _LONGEST_ARGUMENT), f"{len(found):,}"])
            line_rows.append(Selection(f"{self._name}: the argument {argument} is wrong", {*found}))
        grid = Grid(["argument", "calls"], cells, line_rows=line_rows)
        return Section(f"{self._name}: wrong arguments", grid, _left_out(len(rows), "arguments"))

    def _most_telling(self) -> list[tuple[str, ToolScores]]:
        """Tools that a model made up once must not crowd out the others."""
        most_faults = sorted(self.items(), key=lambda tool: -_faults(tool[1]))
        return sorted(most_faults[:_MOST_LINES], key=_worst_first)

    def __repr__(self) -> str:
        accuracies = {tool: round(each.accuracy, 4) for tool, each in self._most_telling()}
        return f"<ToolAccuracy of {len(self):,} tools: {accuracies}>"


def has_tools(column: Column) -> bool:
    return column.spec.signature.startswith(f"{ToolCallMatch.name}|")


def _wrong_arguments(call: JudgedCall) -> list[str]:
    faults = call.faults if call.verdict == "wrong arguments" else ()
    return list(dict.fromkeys(fault.path for fault in faults))


def _faults(scores: ToolScores) -> int:
    return scores.wrong_arguments + scores.missing + scores.extra + scores.out_of_order


def _worst_first(tool: tuple[str, ToolScores]) -> tuple[float, int, str]:
    name, scores = tool
    return scores.accuracy, -_faults(scores), name


def _left_out(lines: int, noun: str) -> list[str]:
    note = f"Of {lines:,} {noun}, the {_MOST_LINES} with the most faults are shown."
    return [note] if lines > _MOST_LINES else []
