"""What each format's reader gives: a header and rows, before any column has a role."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from refevals._errors import InputError
from refevals.data.files.cells import without_last_blanks
from refevals.data.files.names import plain_name

HEADER_SEARCH_ROWS = 50
ABSENT: Any = object()
"""In place of a field that a JSON object does not have."""


@dataclass
class Records:
    header: list[str]
    rows: list[Sequence[Any]]
    places: list[str]
    """Where each row is in its file, as in "Line 7"."""
    has_cells: bool = True
    """JSON has not: it needs no blank text to say "missing", and no text to hold a list."""
    delimiter: str | None = None
    doubts: dict[str, str] = field(default_factory=dict)
    """For a column, what the user must be told if it is scored."""
    class_names: dict[str, dict[int, str]] = field(default_factory=dict)
    """For a column of class numbers, their names."""

    @classmethod
    def below(cls, header: list[str], rows: Iterable[tuple[str, list[str]]]) -> "Records":
        """The rows of a sheet, without blank ones, and without the header where it comes again."""
        header = without_last_blanks(header)
        records, names = cls(header, [], []), list(map(plain_name, header))
        for place, cells in rows:
            is_header = len(cells) >= len(names) > 1 and all(
                plain_name(cell[:200]) == name for cell, name in zip(cells, names, strict=False)
            )
            if any(map(str.strip, cells)) and not is_header:
                records.rows.append(cells)
                records.places.append(place)
        return records

    def column(self, name: str) -> list[Any]:
        at = self.header.index(name)
        return [row[at] if at < len(row) and row[at] is not ABSENT else None for row in self.rows]

    def require_in_every_row(self, name: str) -> None:
        at = self.header.index(name)
        for row, place in zip(self.rows, self.places, strict=True):
            if at < len(row) and row[at] is ABSENT:
                raise InputError(f"{place} has no {name!r}. Add it, as null if it has no value.")

    def require_whole_lines(self, needed: Iterable[str]) -> None:
        """A line may leave off cells at its end, as long as they are not needed."""
        if self.delimiter is None:
            return
        width, least = len(self.header), 1 + max(map(self.header.index, needed))
        cure = f"Put cells that hold a {self.delimiter!r} or a line break in double quotes"
        for cells, place in zip(self.rows, self.places, strict=True):
            if len(cells) < least or any(map(str.strip, cells[width:])):
                raise InputError(
                    f"{place} has {len(cells)} cells, and the header has {width}. "
                    f"{cure}, or remove the line."
                )
