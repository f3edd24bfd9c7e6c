"""Taking one value out of each row: a column, a path within one, or several columns as a dict."""

from typing import Any, NamedTuple

from refevals.data.files.cells import is_blank, parsed
from refevals.data.files.file_options import FileOptions
from refevals.data.files.records import Records
from refevals.data.selection import MissingKeyError, select
from refevals.languages import column_names as names


class Field(NamedTuple):
    name: str
    path: str | None = None
    """Within the value."""
    parts: tuple[str, ...] = ()
    """For a name such as "outputs", the columns such as "outputs.answer" that make it up."""

    @property
    def columns(self) -> tuple[str, ...]:
        return self.parts or (self.name,)

    def __str__(self) -> str:
        return " + ".join(map(repr, [f"{self.name}.{self.path}"] if self.path else self.columns))


def fields_of(records: Records) -> list[Field]:
    """Each column, and each dict that LangSmith's `to_pandas()` spread over columns."""
    groups: dict[str, list[str]] = {}
    for column in records.header:
        name, _, key = column.partition(".")
        # "reference.1" is no part of a dict: it is how pandas renames a second "reference".
        if name in names.GROUPS and name not in records.header and key and not key.isdigit():
            groups.setdefault(name, []).append(column)
    grouped = [Field(name, parts=tuple(parts)) for name, parts in groups.items()]
    return [*map(Field, records.header), *grouped]


def values(records: Records, field: Field, options: FileOptions) -> list[Any]:
    """A row in which the path leads nowhere has its MissingKeyError in place of a value."""
    if field.parts:
        found = _dicts(records, field, options)
    else:
        found = records.column(field.name)
        # LangSmith's export of an experiment has JSON in its cells, also once converted to JSON.
        holds_json = records.has_cells or "reference_outputs" in records.header
        if field.path or (holds_json and not options.plain_cells):
            found = [parsed(cell, numbers_too=bool(field.path)) for cell in found]
    return [_at(value, field.path) for value in found] if field.path else found


def _dicts(records: Records, field: Field, options: FileOptions) -> list[dict[str, Any]]:
    columns = {}
    for part in field.parts:
        cells = [None if is_blank(cell) else cell for cell in values(records, Field(part), options)]
        # A crashed run leaves a column "outputs.output" that is empty in every row.
        if any(cell is not None for cell in cells):
            columns[part.partition(".")[2]] = cells
    rows = ({key: cells[row] for key, cells in columns.items()} for row in range(len(records.rows)))
    return [row if any(value is not None for value in row.values()) else {} for row in rows]


def _at(value: Any, path: str) -> Any:
    try:
        return None if is_blank(value) or value == {} else select(value, path, "the path")
    except MissingKeyError as error:
        return error
