"""A report's rows, which are built only when asked for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import overload


@dataclass(frozen=True)
class Row:
    index: int
    prediction: str | None
    """None where the target gave no output."""
    reference: str | list[str] | None
    question: str | None
    example_id: str | None
    scores: dict[str, float | None]
    """None where `errors` has the reason."""
    weighted_average: float | None
    metadata: dict[str, dict[str, float]]
    comments: dict[str, str]
    errors: dict[str, str]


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
