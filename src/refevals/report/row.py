"""A report's rows, which are built only when asked for."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, overload

from refevals.data.case import State
from refevals.data.table import Table
from refevals.scoring.average import weighted, weighted_average, weights_of
from refevals.scoring.column import Columns


@dataclass(frozen=True)
class Row:
    index: int
    prediction: str | None
    """The text that was read from the output. None where the target gave no output."""
    reference: str | list[str] | None
    question: str | None
    example_id: str | None
    scores: dict[str, float | None]
    """None where `errors` has the reason."""
    weighted_average: float | None
    metadata: dict[str, dict[str, float]]
    comments: dict[str, str]
    errors: dict[str, str]
    attributes: dict[str, Any]
    crashed: bool
    """Whether the target gave no output."""
    whole_output: str | None
    """The output's whole text, reasoning included, if `prediction` is only a part of it."""
    answers: dict[str, str]
    """What a metric took for the answer, such as a letter, where that is not `prediction`."""


def build_row(table: Table, columns: Columns, index: int) -> Row:
    return Row(**next(row_fields(table, columns, range(index, index + 1))))


def blocks(count: int) -> Iterator[range]:
    """Row numbers for `row_fields`. Larger blocks would keep the garbage collector busy."""
    return (range(start, min(start + 200, count)) for start in range(0, count, 200))


def row_fields(table: Table, columns: Columns, rows: range) -> Iterator[dict[str, Any]]:
    """Each row's fields. Numbers leave numpy in one call, which is much quicker than one by one."""
    values = {name: each.values[rows.start : rows.stop] for name, each in columns.items()}
    goodness = {name: c.spec.goodness(values[name][:, 0]) for name, c in weighted(columns).items()}
    averages = weighted_average(goodness, weights_of(columns)).tolist()
    scores: list[dict[str, float | None]] = [{} for _ in rows]
    metadata: list[dict[str, Any]] = [{} for _ in rows]
    for name, column in columns.items():
        own, formula = values[name][:, 0], column.spec.formula
        shown = own != 0 if column.spec.best is True else own
        for held, score in zip(scores, shown.tolist(), strict=True):
            held[name] = score
        if formula.parts:
            for index, parts, numbers in zip(rows, metadata, values[name].tolist(), strict=True):
                if index not in column.errors:
                    parts[name] = formula.metadata(numbers)
    comments, errors, states, answers = (
        of_rows(columns, kind, rows) for kind in ("comments", "errors", "states", "answers")
    )
    attributes = table.attributes.items()
    for at, index in enumerate(rows):
        yield {
            "index": index,
            "prediction": table.outputs[index],
            "reference": table.references[index],
            "question": table.inputs[index],
            "example_id": table.ids[index] if table.ids else None,
            "scores": scores[at] | dict.fromkeys(errors[at]) if errors[at] else scores[at],
            "weighted_average": None if math.isnan(averages[at]) else averages[at],
            "metadata": metadata[at],
            "comments": comments[at],
            "errors": errors[at],
            "attributes": {name: each[index] for name, each in attributes} if attributes else {},
            "crashed": State.CRASHED in states[at].values(),
            "whole_output": table.whole_outputs[index] if table.whole_outputs else None,
            "answers": answers[at],
        }


def of_rows(columns: Columns, kind: str, rows: range) -> list[dict[str, Any]]:
    """As `of_row`, for consecutive rows."""
    found: list[dict[str, Any]] = [{} for _ in rows]
    for name, column in columns.items():
        if values := getattr(column, kind):
            for index in values.keys() & rows:
                found[index - rows.start][name] = values[index]
    return found


def of_row(columns: Columns, kind: str, index: int) -> dict[str, Any]:
    """One row's entries in a field of the columns, such as "comments" or "spans", by member."""
    return of_rows(columns, kind, range(index, index + 1))[0]


class LazyRows(Sequence[Row]):
    def __init__(self, table: Table, columns: Columns) -> None:
        self._table, self._columns, self._indexes = table, columns, range(len(table))

    def __iter__(self) -> Iterator[Row]:
        for block in blocks(len(self)):
            yield from (Row(**each) for each in row_fields(self._table, self._columns, block))

    def __len__(self) -> int:
        return len(self._indexes)

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> list[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | list[Row]:
        if isinstance(index, slice):
            return [self[row] for row in self._indexes[index]]
        return build_row(self._table, self._columns, self._indexes[index])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"<{len(self):,} rows>"
