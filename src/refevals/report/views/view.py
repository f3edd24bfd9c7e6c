"""What a report or a comparison has to show, apart from how it is drawn."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import regex

from refevals.scoring.formulas import Floats

_UNPRINTABLE = regex.compile(r"[\p{Cc}\p{Cs}\u2028-\u202e\u2066-\u2069]")


class Line(NamedTuple):
    """One row as it is shown."""

    outputs: Sequence[str | None]
    references: Sequence[str]
    question: str | None
    notes: Sequence[str]


@dataclass
class Grid:
    headers: list[str]
    cells: list[list[str]]
    texts: range = range(1)
    """The columns that are aligned to the left."""


@dataclass
class View:
    title: str
    summary: Grid
    notes: list[str]
    output_headers: list[str] = field(default_factory=list)
    values: dict[str, Floats] = field(default_factory=dict)
    """A number for each row, or NaN. The last entry orders the rows."""
    line: Callable[[int], Line] = field(default=lambda index: Line([], [], None, []))
    directions: dict[str, int] = field(default_factory=dict)
    """-1 for the entries where lower is better."""
    signed: bool = False
    signatures: dict[str, str] = field(default_factory=dict)
    further_tables: dict[str, Grid] = field(default_factory=dict)
    """By their captions."""

    def worst_first(self, name: str | None = None) -> list[int]:
        """Rows that failed come before all others."""
        if not self.values:
            return []
        name = name or list(self.values)[-1]
        merit = np.nan_to_num(self.values[name] * self.directions.get(name, 1), nan=-np.inf)
        return list(np.argsort(merit, kind="stable").tolist())

    def __len__(self) -> int:
        return len(next(iter(self.values.values()), ()))


def number(value: float | None, *, signed: bool = False, digits: int = 4) -> str:
    if value is None or np.isnan(value):
        return "n/a"
    return f"{value:{'+' if signed else ''}.{digits}f}"


def span(interval: tuple[float, float] | None, *, signed: bool = False) -> str:
    return " to ".join(number(end, signed=signed) for end in interval) if interval else "n/a"


def printable(text: str, keep: str = "") -> str:
    """Spell out the characters that a terminal would obey, and those that UTF-8 cannot hold."""
    return _UNPRINTABLE.sub(lambda m: m[0] if m[0] in keep else ascii(m[0])[1:-1], text)


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
