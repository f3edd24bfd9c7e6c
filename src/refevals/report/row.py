"""A report's rows, which are built only when asked for."""

from collections.abc import Callable, Sequence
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
    scores: dict[str, float | None] = dict.fromkeys(columns)
    metadata = {}
    for name, column in columns.items():
        if index not in column.errors:
            score, *parts = column.values[index].tolist()
            scores[name] = bool(score) if column.spec.best is True else score
            if parts:
                metadata[name] = dict(zip(column.spec.formula.parts, parts, strict=True))
    return Row(
        index=index,
        prediction=table.outputs[index],
        reference=table.references[index],
        question=table.inputs[index],
        example_id=table.ids[index] if table.ids else None,
        scores=scores,
        weighted_average=_average(columns, scores),
        metadata=metadata,
        comments=of_row(columns, "comments", index),
        errors=of_row(columns, "errors", index),
        attributes={name: values[index] for name, values in table.attributes.items()},
        crashed=State.CRASHED in of_row(columns, "states", index).values(),
        whole_output=table.whole_outputs[index] if table.whole_outputs else None,
        answers=of_row(columns, "answers", index),
    )


def of_row(columns: Columns, kind: str, index: int) -> dict[str, Any]:
    """One row's comments, errors, states, answers or details, by member."""
    return {n: held[index] for n, c in columns.items() if index in (held := getattr(c, kind))}


def _average(columns: Columns, scores: dict[str, float | None]) -> float | None:
    members = weighted(columns)
    if any(scores[name] is None for name in members):
        return None
    goodness = {name: column.spec.goodness(scores[name]) for name, column in members.items()}
    return float(weighted_average(goodness, weights_of(columns)))


class LazyRows(Sequence[Row]):
    def __init__(self, count: int, build: Callable[[int], Row]) -> None:
        self._indexes, self._build = range(count), build

    def __len__(self) -> int:
        return len(self._indexes)

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> list[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | list[Row]:
        if isinstance(index, slice):
            return list(map(self._build, self._indexes[index]))
        return self._build(self._indexes[index])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"<{len(self):,} rows>"
