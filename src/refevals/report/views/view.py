"""What a result has to show, apart from how it is drawn.

Every result describes itself as a `View`, which terminal.py, markdown.py and html.py draw.
All texts here are raw: whoever draws them makes them safe.
"""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeVar

import numpy as np
import regex

from refevals.report.views.listing import Listing
from refevals.report.views.listing import Tone as Tone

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
    is_matrix: bool = False
    """If so, it keeps its shape on a narrow screen."""
    together: range = range(0)
    """Two columns that stay side by side on a narrow screen."""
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
    finding: str = ""
    """What the table shows, in a sentence that stands above it."""
    most_lines: int | None = None
    """For every view but a page, which has them all."""
    is_folded: bool = False
    """Whether a page shows only its title and finding until it is opened."""

    def in_short(self) -> "Section":
        total, most = len(self.grid.cells), self.most_lines
        if most is None or total <= most:
            return self
        note = f"These are the first {most:,} of {total:,} lines. The HTML page has them."
        grid = replace(self.grid, cells=self.grid.cells[:most])
        return self._replace(grid=grid, notes=[note, *self.notes])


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
    further: Callable[[], Sequence[Section]] = tuple
    """Sections for which only a page has room."""
    rows_by: Callable[[str], Mapping[Any, Collection[int]]] = lambda attribute: {}
    """From an attribute to the listing's rows for each of its values."""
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


def shorten_apart(texts: Sequence[str], length: int) -> list[str]:
    """Those that would then look alike stay whole."""
    alike = Counter(shorten(text, length) for text in texts)
    return [text if alike[short := shorten(text, length)] > 1 else short for text in texts]
