"""A result's rows, apart from how they are drawn. All texts here are raw."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np

from refevals.scoring.formulas import Floats

Tone = Literal["", "good", "bad"]
Span = tuple[int, int]


class Marked(NamedTuple):
    """A text, and the parts of it that a metric counted against the output."""

    text: str
    spans: Sequence[Span] = ()


class Check(NamedTuple):
    """A part of a row that a metric judged by itself: a field, a call or a fact."""

    verdict: str
    tone: Tone
    subject: str
    evidence: str = ""


class Records(NamedTuple):
    """A small table that explains a score, such as the rows that a query lacks."""

    title: str
    headers: Sequence[str]
    cells: Sequence[Sequence[str]]


class Output(NamedTuple):
    """One system's side of a row."""

    text: str | None
    references: Sequence[str]
    """The one that scored best comes first."""
    faults: tuple[Sequence[Span], Sequence[Span]] | None = None
    """What to mark in the text and in the first reference. By default, the words that differ."""
    passed: bool = False
    """If so, no words are marked as different."""
    is_forgiven: bool = False
    """Whether any metric gave it full marks. If so, case and spacing are not marked."""
    by_answer: bool = False
    """Whether every metric went by the answer that it read, and not by the wording."""
    read: Sequence[Span] = ()
    """Where metrics found its answer."""
    is_structure: bool = False
    structure: Marked | None = None
    """What a metric read as a structure, if the text is more than that."""
    whole: str | None = None
    """With its reasoning, if `text` is only a part."""
    checks: Sequence[Check] = ()
    records: Sequence[Records] = ()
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
    leading: int = 0
    """How many of the first measures a narrow terminal must keep. It always keeps the last."""
    line: Callable[[int], Line]
    order: Sequence[int]
    """Every row, those that most need a look first."""
    order_name: str = "worst first"
    notable: int | None = None
    """How many of `order` deserve a place in a short view, if not all."""
    kinds: dict[str, set[int]] = field(default_factory=dict)
    """Rows to filter by, such as those "with errors"."""
    names_examples: bool = False
    """Whether even a terminal gives each row's id and question."""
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
