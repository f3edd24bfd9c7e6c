"""What a result has to show, apart from how it is drawn.

Every result describes itself as a `View`, which terminal.py, markdown.py and html.py draw.
All texts here are raw: whoever draws them makes them safe.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np
import regex

from refevals.scoring.formulas import Floats

Tone = Literal["", "good", "bad"]
_Message = TypeVar("_Message")

_UNPRINTABLE = regex.compile(r"[\p{Cc}\p{Cs}\u2028-\u202e\u2066-\u2069]")
RIGHT_TO_LEFT = r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]"


class Point(NamedTuple):
    """A figure to plot, with its interval if it has one."""

    value: float
    interval: tuple[float, float] | None = None
    tone: Tone = ""


class Plot(NamedTuple):
    """A point beside each line of a grid, all on one axis."""

    points: Sequence[Point | None]
    includes: tuple[float, ...] = (0, 1)
    """Values that the axis must reach. With none, it closes in on the points."""
    signed: bool = False
    """Whether the points are changes, which are drawn on both sides of zero."""


class Selection(NamedTuple):
    """The rows behind a figure. On a page, a click on the figure shows them."""

    name: str
    """Such as "topic: art". It stands above the rows, and in the page's address."""
    rows: Collection[int]


@dataclass
class Grid:
    headers: list[str]
    cells: list[list[str]]
    texts: range = range(1)
    """The columns that are aligned to the left."""
    spare: range = range(0)
    """The columns that a narrow terminal may leave out, from the right."""
    plot: Plot | None = None
    shades: Mapping[tuple[int, int], float] = field(default_factory=dict)
    """By line and column: up to 1 for a cell that is good, and down to -1 for a bad one."""
    line_rows: Sequence[Selection | None] = ()
    """What each line leads to."""
    cell_rows: Mapping[tuple[int, int], Selection] = field(default_factory=dict)
    """By line and column, for the cells that count fewer rows than their line."""


class Section(NamedTuple):
    title: str
    grid: Grid
    notes: Sequence[str] = ()
    curve: Sequence[tuple[float, float, int]] = ()
    """For a reliability plot: a probability, the share that was right, and the number of rows."""


class Output(NamedTuple):
    """One system's side of a row."""

    text: str | None
    references: Sequence[str]
    """The one that scored best comes first."""
    passed: bool = False
    """If so, nothing in it is marked as wrong."""
    is_forgiven: bool = False
    """Whether any metric gave it full marks. If so, case and spacing are not marked."""
    by_answer: bool = False
    """Whether every metric went by the answer that it read, and not by the wording."""
    whole: str | None = None
    """With its reasoning, if `text` is only a part."""
    answers: Mapping[str, str] = {}
    comments: Mapping[str, str] = {}
    errors: Mapping[str, str] = {}


class Figure(NamedTuple):
    text: str
    tone: Tone = ""
    detail: str = ""


class Line(NamedTuple):
    """One row as it is shown."""

    number: int
    outputs: Sequence[Output]
    figures: Sequence[Figure]
    """One for each of the listing's measures."""
    question: str | None = None
    example_id: str | None = None
    attributes: Mapping[str, Any] = {}
    fell: Sequence[str] = ()
    """In a comparison, the metrics on which it got worse."""


class Measure(NamedTuple):
    """A column of numbers by which rows sort."""

    values: Floats
    """NaN where a row has none."""
    direction: int = 1
    """-1 where lower is better."""

    def worst_first(self, *, with_missing: bool) -> list[int]:
        """Rows without a value come before all others, or are left out."""
        merit = np.nan_to_num(self.values * self.direction, nan=-np.inf)
        order: list[int] = np.argsort(merit, kind="stable").tolist()
        return order if with_missing else order[np.isnan(self.values).sum() :]


@dataclass(kw_only=True)
class Listing:
    """A result's rows. They are built one at a time, since a view shows few of them."""

    title: str
    noun: str = "row"
    sides: list[str]
    """A heading for each output."""
    measures: dict[str, Measure]
    line: Callable[[int], Line]
    order: Sequence[int]
    """Every row, those that most need a look first."""
    order_name: str = "worst first"
    notable: int | None = None
    """How many of `order` deserve a place in a short view, if not all."""
    kinds: dict[str, set[int]] = field(default_factory=dict)
    """Rows to filter by, such as those "with errors"."""
    histogram_title: str | None = None
    signed: bool = False

    def __len__(self) -> int:
        return len(self.order)

    def first(self, most: int) -> tuple[str, list[Line]]:
        """A caption and the rows for a view that has room for only a few."""
        wanted = len(self) if self.notable is None else self.notable
        lines = [self.line(row) for row in self.order[: min(most, wanted)]]
        extent = f": {len(lines)} of {wanted:,}" if len(lines) < wanted else ""
        return f"{self.title}, {self.order_name}{extent}", lines


@dataclass(kw_only=True)
class View:
    title: str
    verdict: str = ""
    """The finding, in one sentence."""
    tone: Tone = ""
    reasons: Sequence[str] = ()
    """A few sentences that back the verdict."""
    sections: Sequence[Section]
    """The first is the summary."""
    listing: Listing | None = None
    signatures: Mapping[str, str] = field(default_factory=dict)


def number(value: float | None, *, signed: bool = False, digits: int = 4) -> str:
    if value is None or np.isnan(value):
        return "n/a"
    return f"{value:{'+' if signed else ''}.{digits}f}"


def span(interval: tuple[float, float] | None, *, signed: bool = False) -> str:
    return " to ".join(number(end, signed=signed) for end in interval) if interval else "n/a"


def count(how_many: int, noun: str = "row") -> str:
    return f"1 {noun}" if how_many == 1 else f"{how_many:,} {noun}s"


def in_words(names: Sequence[str]) -> str:
    """Such as "a, b and c"."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def grouped(messages: Mapping[str, _Message]) -> list[tuple[str, _Message]]:
    """Each distinct message once, after the names of the metrics that gave it."""
    return [
        (", ".join(name for name in messages if messages[name] == message), message)
        for message in dict.fromkeys(messages.values())
    ]


def printable(text: str, keep: str = "") -> str:
    """Spell out the characters that a terminal would obey, and those that UTF-8 cannot hold."""
    if text.isprintable():
        return text
    return _UNPRINTABLE.sub(lambda m: m[0] if m[0] in keep else ascii(m[0])[1:-1], text)


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
